import type { ListItem } from 'mdast';
import { suiteDisagreed } from '../../judge/suite-tally.ts';
import type { Exchange } from '../../model/facts.ts';
import { sinceDetail } from '../../model/release.ts';
import type { CheckResult, ScenarioResult, TargetReport } from '../../model/report.ts';
import { measured, severity } from '../../model/verdict.ts';
import { shellWord } from '../../util/shell-word.ts';
import { isWebUrl } from '../../util/url.ts';
import {
  aside,
  box,
  bullets,
  code,
  codeBlock,
  footnote,
  heading,
  item,
  joined,
  link,
  list,
  paragraph,
  separator,
  span,
  styled,
} from '../document/nodes.ts';
import type { Attributes, Block, Blocks } from '../document/nodes.ts';
import { scenarioAnchor, generatedHref } from '../links.ts';
import { claimsOn, entriesFor, flakyScenarios, unexpectedIn } from '../lookup.ts';
import { ownText } from '../parts/own-text.ts';
import { sinceLine } from '../parts/since.ts';
import { webLink } from '../parts/stamp.ts';
import { tag } from '../parts/target.ts';
import { chip, filterData, reasonLabel, reasonText } from '../parts/verdict.ts';
import { brief, capital, count, excerpt, inlineMessage, withFullStop } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { scenarioFiles } from './downloads.ts';
import { exchangeList, repeatFilter } from './exchange.ts';

/** A scenario's title, unless its id already says it. */
export function ownTitle({ id, title }: ScenarioResult): string | undefined {
  return title && !id.includes(title) ? brief(title) : undefined;
}

const outsideRollUp = {
  optional: 'it does not apply here, or is optional and not declared',
  baseline: 'it was skipped, and the baseline classes it as not applicable',
  advisory: 'this target treats warnings as advisory',
};

export const setAside = (why: keyof typeof outsideRollUp): string =>
  `Left out of its scenario’s verdict, which still needs one real pass: ${outsideRollUp[why]}.`;

function remarks(check: CheckResult) {
  const links = check.links?.map(({ title, url }) => webLink(url, brief(title || url || '')));
  return [
    [check.observed ? 'Seen by Verdicts: ' : 'Suite’s status: ', code(brief(check.raw))],
    check.repeats !== undefined && `worst of ${check.repeats} reports`,
    check.bookkeeping &&
      check.verdict !== 'failed' &&
      'bookkeeping: its success says nothing about the subject',
    check.inBaseline && 'in the baseline',
    ...(links ?? []),
  ];
}

/** False for a test's only check, whose id is a placeholder or the test's own. */
export const hasOwnName = ({ id }: CheckResult, scenario: ScenarioResult): boolean =>
  scenario.checks.length > 1 || (id !== 'test' && id !== scenario.id);

function checkItem(check: CheckResult, scenario: ScenarioResult, exchanges: Exchange[]): ListItem {
  const { id, name, description, message, why } = check;
  const reason = check.verdict === 'blocked' ? check.reason : undefined;
  const isOnly = scenario.checks.length === 1;
  // The scenario's line already gives the reason of its only check.
  const isSaid = isOnly && scenario.verdict === 'blocked' && scenario.reason.detail === reason?.detail;
  const about = description ?? (name === id ? undefined : name);
  // A description says what success looks like, which must not read as what happened.
  const caption = measured(check).verdict === 'passed' ? '' : 'What it checks: ';
  const isOwnMessage =
    message !== undefined &&
    message.trim() !== '' &&
    (message.trim() !== reason?.detail || message.trim().includes('\n'));
  const node = item(
    paragraph(
      chip(check),
      hasOwnName(check, scenario) && [' ', code(brief(id))],
      about && [separator(' — '), span('vd-about', caption + brief(about))],
      reason && aside(isSaid ? reasonLabel(reason) : reasonText(reason)),
      why && aside(withFullStop(brief(why))),
      check.outsideRollUp && aside(setAside(check.outsideRollUp)),
      aside(joined(remarks(check), ' · ')),
    ),
    isOwnMessage && codeBlock(excerpt(message)),
    check.evidence && [footnote('Evidence:'), codeBlock(excerpt(check.evidence), 'json')],
    exchangeList(exchanges, check.verdict === 'failed'),
    check.exchanges && exchanges.length === 0 && footnote('Its exchanges are shown above.'),
  );
  return styled(node, { class: check.outsideRollUp && 'vd-outside' });
}

function earlierAttempts({ retry }: ScenarioResult): Blocks {
  if (!retry) return undefined;
  const failures = retry.failures;
  return [
    paragraph(
      `This is the last of ${count(retry.attempts, 'attempt')}.`,
      failures.length > 0 && ' Before it, these failed:',
    ),
    bullets(
      failures.map(({ check, message }) => [code(brief(check)), message && [': ', inlineMessage(message)]]),
    ),
  ];
}

function rerunLine(target: TargetReport, { id, verdict, checks }: ScenarioResult): Blocks {
  if (!target.canRunOne || verdict === 'passed' || checks.length === 0) return undefined;
  const command = `verdicts run ${shellWord(target.id)} --scenario ${shellWord(id)}`;
  return [footnote('To run only this scenario, and record nothing:'), codeBlock(command, 'sh')];
}

/** What the filter knows of a scenario. Its section adds the reason, and whether it is scored. */
function scenarioData(context: ViewContext, target: TargetReport, scenario: ScenarioResult): Attributes {
  const { id, group, checks } = scenario;
  const said = suiteDisagreed(scenario);
  return filterData({
    area: group ?? '',
    claim: claimsOn(context.report, target, id),
    check: [...new Set(checks.map(({ verdict }) => verdict))],
    tag: [
      flakyScenarios(context, target).has(id) && 'flaky',
      said && `suite-said-${said}`,
      ...(unexpectedIn(context.report, target.id).get(id) ?? []).map(
        ({ verdict }) => `unexpectedly-${verdict}`,
      ),
    ],
  });
}

export function scenarioDetails(context: ViewContext, target: TargetReport, scenario: ScenarioResult): Block {
  const { id, note, peer, ownReason, checks } = scenario;
  const title = ownTitle(scenario);
  const entries = scenario.inBaseline ? entriesFor(context.report, target.id, id) : [];
  const reason = scenario.verdict === 'blocked' ? scenario.reason : undefined;
  const worstFirst = checks.toSorted((a, b) => severity(b) - severity(a));
  const withoutRepeats = repeatFilter();
  const summary = [
    styled(heading(3, brief(id)), { id: scenarioAnchor(context, id) }),
    paragraph(
      chip(scenario),
      entries.length > 0 &&
        tag(entries.every(({ expect }) => expect === 'passed') ? 'must pass' : 'in the baseline'),
      flakyScenarios(context, target).has(id) && tag('flaky', 'warn'),
      checks.length > 1 && [separator(' · '), span('vd-unit', count(checks.length, 'check'))],
      title && aside(title),
      reason && aside(reasonText(reason)),
      target.earlierReleases && sinceLine(scenario.since),
      note && aside(['Note: ', ownText(note)]),
    ),
  ];
  const theirs = target.run?.imported?.evidenceUrl;
  const links = [
    isWebUrl(scenario.url) && link(scenario.url, 'In the specification'),
    isWebUrl(theirs) && link(`${theirs}#${scenarioAnchor(context, id)}`, 'Their evidence'),
  ].filter(Boolean);
  const body: Blocks = [
    links.length > 0 && paragraph(joined(links, ' · ')),
    scenario.since?.previous && paragraph(`${capital(sinceDetail(scenario.since))}.`),
    peer && paragraph('Peer: ', brief(peer.name), `, version ${brief(peer.version ?? 'unknown')}.`),
    ownReason && ownReason.detail !== reason?.detail && paragraph('Also blocked: ', reasonText(ownReason)),
    earlierAttempts(scenario),
    checks.length === 0 && paragraph('No check with a verdict was recorded.'),
    box(
      { class: 'vd-checks' },
      list(worstFirst.map((check) => checkItem(check, scenario, withoutRepeats(check.exchanges)))),
    ),
    entries.map(({ check, expect, reason: why }) =>
      footnote(
        [
          expect === 'passed' ? 'It must pass, says the ' : 'Expected by the ',
          link(generatedHref(context, 'baseline'), 'baseline'),
        ],
        check && [' (', code(brief(check)), ')'],
        why ? [': ', ownText(why)] : '.',
      ),
    ),
    rerunLine(target, scenario),
    scenarioFiles(context, target, scenario.evidence),
  ];
  const open = scenario.verdict === 'failed' ? '' : undefined;
  return box(
    { class: 'vd-scenario', 'data-v': scenario.verdict, open, ...scenarioData(context, target, scenario) },
    [box({}, summary, 'summary'), box({}, body)],
    'details',
  );
}
