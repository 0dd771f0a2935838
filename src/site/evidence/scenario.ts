import type { ListItem } from 'mdast';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { measured, severity, worst } from '../../model/verdict.ts';
import {
  aside,
  box,
  bullets,
  code,
  heading,
  item,
  link,
  list,
  paragraph,
  separator,
  span,
  styled,
} from '../document/nodes.ts';
import type { Block, Blocks, Inline } from '../document/nodes.ts';
import { anchor, generatedHref } from '../links.ts';
import { entriesFor, flakyScenarios } from '../lookup.ts';
import { fitting, footnote, leftOut } from '../parts/paging.ts';
import { statusLink } from '../parts/page-link.ts';
import { tag } from '../parts/target.ts';
import { chip, reasonText, verdictText } from '../parts/verdict.ts';
import { brief, count } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { checkItem } from './check.ts';
import { scenarioFiles } from './downloads.ts';

export const longestId = 300;

/** A scenario's title, unless its id already says it. */
export function ownTitle({ id, title }: ScenarioResult): string | undefined {
  return title && !id.includes(title) ? brief(title) : undefined;
}

/** Whether there is nothing to say of a scenario but its name and that it passed, or did when it last ran. */
export function isPlainPass(scenario: ScenarioResult): boolean {
  const { checks, note, retry, peer, inBaseline } = scenario;
  const [check] = checks;
  if (!check || checks.length > 1 || measured(scenario).verdict !== 'passed') return false;
  const isDescribed = check.description !== undefined && check.description !== scenario.title;
  return !(
    note ||
    retry ||
    peer ||
    inBaseline ||
    isDescribed ||
    check.message ||
    check.links ||
    check.repeats
  );
}

/** Whether a scenario's stored file says all that there is to say of it. */
export function isCleanPass(scenario: ScenarioResult): boolean {
  const { checks, evidence, note, retry, peer, inBaseline } = scenario;
  const isClean = [scenario, ...checks].every((result) => measured(result).verdict === 'passed');
  return isClean && evidence !== undefined && !(note || retry || peer || inBaseline);
}

function earlierAttempts({ retry }: ScenarioResult): Blocks {
  if (!retry) return undefined;
  const failures = retry.failures.slice(0, 10);
  return [
    paragraph(
      `This is the last of ${count(retry.attempts, 'attempt')}.`,
      failures.length > 0 && ' Before it, these failed:',
    ),
    bullets(
      failures.map(({ check, message }) => [code(brief(check)), message && `: ${brief(message, 400)}`]),
    ),
  ];
}

export function scenarioDetails(context: ViewContext, target: TargetReport, scenario: ScenarioResult): Block {
  const { id, note, peer, ownReason, checks } = scenario;
  const title = ownTitle(scenario);
  const entries = scenario.inBaseline ? entriesFor(context.report, target.id, id) : [];
  const reason = scenario.verdict === 'blocked' ? scenario.reason : undefined;
  const { shown, left } = fitting(
    checks.toSorted((a, b) => severity(b) - severity(a)),
    (check) => checkItem(check, scenario),
    60_000,
  );
  const summary = [
    styled(heading(3, brief(id, longestId)), { id: anchor('s', id) }),
    paragraph(
      chip(scenario),
      entries.length > 0 &&
        tag(entries.every(({ expect }) => expect === 'passed') ? 'must pass' : 'in the baseline'),
      flakyScenarios(context, target).has(id) && tag('flaky', 'warn'),
      checks.length > 1 && [separator(' · '), span('vd-unit', count(checks.length, 'check'))],
      title && aside(title),
      reason && aside(reasonText(reason, 600)),
      note && aside(`Note: ${brief(note, 1000)}`),
    ),
  ];
  const body: Blocks = [
    peer && paragraph('Peer: ', brief(peer.name), `, version ${brief(peer.version ?? 'unknown')}.`),
    ownReason &&
      ownReason.detail !== reason?.detail &&
      paragraph('Also blocked: ', reasonText(ownReason, 600)),
    earlierAttempts(scenario),
    checks.length === 0 && paragraph('No check with a verdict was recorded.'),
    box({ class: 'vd-checks' }, list(shown)),
    leftOut(left, 'check', statusLink(context)),
    entries
      .slice(0, 10)
      .map(({ check, expect, reason: why }) =>
        footnote(
          [
            expect === 'passed' ? 'It must pass, says the ' : 'Expected by the ',
            link(generatedHref(context, 'baseline'), 'baseline'),
          ],
          check && [' (', code(brief(check)), ')'],
          why ? `: ${brief(why, 600)}` : '.',
        ),
      ),
    scenarioFiles(context, target, scenario.evidence),
  ];
  const open = scenario.verdict === 'failed' ? '' : undefined;
  return box(
    { class: 'vd-scenario', 'data-v': scenario.verdict, open },
    [box({}, summary, 'summary'), box({ 'data-pagefind-ignore': '' }, body)],
    'details',
  );
}

/** A scenario's name under its group's heading, which it need not repeat. */
export function rowName({ id, group }: ScenarioResult): string {
  const rest =
    group && id.startsWith(group) ? /^(?: [^\w\s]+ |::|#)(.+)/s.exec(id.slice(group.length))?.[1] : undefined;
  return brief(rest ?? id, longestId);
}

/** What a one-line row says after the name. */
export function rowRemark(scenario: ScenarioResult, messageLength: number): string {
  const { checks, note, retry, advisory, inBaseline } = scenario;
  const isPass = measured(scenario).verdict === 'passed';
  const cause = scenario.verdict === 'blocked' ? scenario.reason.detail : worst(checks)?.message;
  const parts = [
    ownTitle(scenario),
    (retry || advisory) && verdictText(scenario),
    inBaseline && 'in the baseline',
    !isPass && cause && brief(cause, Math.min(messageLength, 300)),
    note && `Note: ${brief(note, 1000)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

export function scenarioRow(scenario: ScenarioResult, name: string, remark: Inline): ListItem {
  // The list's heading and icon give the verdict in HTML. Markdown is often read a line at a time.
  const line: Inline = [separator(`${scenario.verdict}: `), name, remark && aside(remark)];
  return styled(item(paragraph(line)), { id: anchor('s', scenario.id) });
}
