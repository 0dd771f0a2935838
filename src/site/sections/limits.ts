import { failureText } from '../../judge/check.ts';
import type { CheckResult, ScenarioResult, TargetReport } from '../../model/report.ts';
import { claimHref, exceptText, itemId } from '../claims/evidence.ts';
import { aside, bullets, link, paragraph, type Blocks, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { setAside } from '../evidence/scenario.ts';
import { publishedTargets } from '../lookup.ts';
import { titleText } from '../parts/own-text.ts';
import { pageLink } from '../parts/page-link.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { cell, row, table } from '../parts/table.ts';
import { targetLink } from '../parts/target.ts';
import { filterable, verdictPhrase } from '../parts/verdict.ts';
import { allOf, brief, inlineMessage, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

function isWarningOrSkip(check: CheckResult): boolean {
  return Boolean(
    check.advisory || check.outsideRollUp || (check.verdict === 'blocked' && check.reason.code === 'skipped'),
  );
}

function warningRow(
  context: ViewContext,
  target: TargetReport,
  scenario: ScenarioResult,
  check: CheckResult,
) {
  const id = itemId({ scenario: scenario.id, check: scenario.checks.length > 1 ? check.id : undefined });
  const words = check.verdict === 'blocked' ? check.reason.detail : failureText(check);
  const effect = check.outsideRollUp
    ? setAside(check.outsideRollUp)
    : (check.advisory || !check.bookkeeping) && 'It keeps its scenario from passing.';
  return row(
    [
      link(scenarioHref(context, target.id, scenario.id), id),
      aside([check.name && check.name !== check.id && `${brief(check.name)} · `, target.title]),
    ],
    [cell([verdictPhrase(check), aside(words && inlineMessage(words)), aside(effect)])],
    filterable([check]),
  );
}

/** The checks of scored scenarios that gave a warning, were skipped, or do not count toward their scenario. */
export function warningPages(context: ViewContext, targets = publishedTargets(context.report)): Pages {
  const found: [TargetReport, ScenarioResult, CheckResult][] = [];
  for (const target of targets) {
    for (const scenario of target.scenarios) {
      if (scenario.scored)
        for (const check of scenario.checks)
          if (isWarningOrSkip(check)) found.push([target, scenario, check]);
    }
  }
  if (found.length === 0) {
    const hasChecks = targets.some(({ counts }) => total(counts.checks) > 0);
    return [() => hasChecks && paragraph('No check of a scored scenario gave a warning or was skipped.')];
  }
  return pagesOf(found, (page) => [
    paragraph(
      'A warning means that the subject missed something that it should do, and reads “failed (advisory)”. A skip is never a pass, and reads “blocked”.',
    ),
    table(
      'warnings',
      'Warnings and skips',
      ['Check', 'What happened'],
      page.map((each) => warningRow(context, ...each)),
    ),
  ]);
}

/** What the results do not show. */
export function limits(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const { claims } = context.report;
  const those = (words: string, test: (target: TargetReport) => unknown): Inline => {
    const found = targets.filter(test);
    return found.length > 0 && [words, ': ', allOf(found, (target) => targetLink(context, target)), '.'];
  };
  const named = ({ id, title }: (typeof claims)[number]) => link(claimHref(context, id), titleText(title));
  const unmeasured = claims.filter(({ basis }) => basis !== 'measured');
  const narrowed = claims.filter(({ except }) => except.length > 0);
  return bullets([
    'They are test results, not a certificate or an audit. They show what the listed scenarios exercise, in the recorded setting, and nothing else.',
    targets.some(({ run, counts }) => run && counts.scenarios.blocked > 0) && [
      'A blocked scenario has not passed. ',
      pageLink(context, 'gaps'),
      ' gives the reasons.',
    ],
    those('Targets with no run', ({ run }) => !run),
    those('Targets whose evidence is stale', ({ freshness }) => freshness.state === 'stale'),
    those(
      'Targets that may have changed since their run, because freshness is unknown',
      ({ run, freshness }) => run && freshness.state === 'unknown',
    ),
    those(
      'Targets that run a chosen list of scenarios, which need not be a whole suite',
      ({ scenarioSet }) => scenarioSet === 'list',
    ),
    those(
      'Targets with unscored scenarios, which the totals leave out',
      ({ counts }) => total(counts.unscored.scenarios) > 0,
    ),
    unmeasured.length > 0 && ['Capabilities that nothing measures: ', allOf(unmeasured, named), '.'],
    ...narrowed.map((claim) => [named(claim), ' covers its evidence ', exceptText(claim), '.']),
  ]);
}
