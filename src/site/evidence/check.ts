import type { ListItem } from 'mdast';
import type { CheckResult, ScenarioResult } from '../../model/report.ts';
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

export function checkItem(check: CheckResult, scenario: ScenarioResult): ListItem {
  const { id, name, description, message, why } = check;
  const reason = check.verdict === 'blocked' ? check.reason : undefined;
  const isOnly = scenario.checks.length === 1;
  // The only check of a test has no name of its own, and the scenario's line has given its reason.
  const isNamed = !isOnly || ![scenario.id, 'test'].includes(id);
  const isSaid = isOnly && scenario.verdict === 'blocked' && scenario.reason.detail === reason?.detail;
  const about = description ?? (name === id ? undefined : name);
  const isOwnMessage =
    message !== undefined &&
    message.trim() !== '' &&
    (message.trim() !== reason?.detail || message.length > 600);
  const node = item(
    paragraph(
      chip(check),
      isNamed && [' ', code(brief(id))],
      about && [separator(' — '), span('vd-about', brief(about, 400))],
      reason && aside(reasonText(reason, isSaid ? 0 : 600)),
      why && aside(withFullStop(brief(why, 600))),
      check.outsideRollUp && aside(setAside(check.outsideRollUp)),
      aside(joined(remarks(check), ' · ')),
    ),
    isOwnMessage && codeBlock(excerpt(message, longestMessage)),
  );
  return styled(node, { class: check.outsideRollUp && 'vd-outside' });
}
