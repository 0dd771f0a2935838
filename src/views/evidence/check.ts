import type { ListItem } from 'mdast';
import type { CheckResult } from '../../model/report.ts';
import {
  aside,
  code,
  codeBlock,
  item,
  joined,
  paragraph,
  separator,
  span,
  styled,
} from '../document/nodes.ts';
import { webLink } from '../parts/stamp.ts';
import { chip, reasonText } from '../parts/verdict.ts';
import { brief, excerpt, withFullStop } from '../parts/words.ts';
import { longestMessage } from './size.ts';

const outsideRollUp = {
  optional: 'it does not apply here, or is optional and not declared',
  baseline: 'it was skipped, and the baseline classes it as not applicable',
  advisory: 'this target treats warnings as advisory',
};

export const setAside = (why: keyof typeof outsideRollUp): string =>
  `Left out of its scenario’s verdict, which still needs one real pass: ${outsideRollUp[why]}.`;

function remarks(check: CheckResult) {
  const links = check.links?.slice(0, 6).map(({ title, url }) => webLink(url, brief(title || url || '', 80)));
  return [
    [check.observed ? 'Seen by Verdicts: ' : 'Suite’s status: ', code(brief(check.raw, 60))],
    check.repeats !== undefined && `worst of ${check.repeats} reports`,
    check.bookkeeping && 'bookkeeping: its success says nothing about the subject',
    check.inBaseline && 'in the baseline',
    ...(links ?? []),
  ];
}

export function checkItem(check: CheckResult, { isNamed }: { isNamed: boolean }): ListItem {
  const { id, name, description, message, why } = check;
  const reason = check.verdict === 'blocked' ? check.reason : undefined;
  const about = description ?? (name === id ? undefined : name);
  const isOwnMessage = message !== undefined && ![reason?.detail, ''].includes(message.trim());
  const node = item(
    paragraph(
      chip(check),
      isNamed && [' ', code(brief(id))],
      about && [separator(' — '), span('vd-about', brief(about, 400))],
      reason && aside(reasonText(reason, 600)),
      why && aside(withFullStop(brief(why, 600))),
      check.outsideRollUp && aside(setAside(check.outsideRollUp)),
      aside(joined(remarks(check), ' · ')),
    ),
    isOwnMessage && codeBlock(excerpt(message, longestMessage)),
  );
  return styled(node, { class: check.outsideRollUp && 'vd-outside' });
}
