import type { TargetReport } from '../../model/report.ts';
import type { Tally } from '../../model/verdict.ts';
import { aside, code, footnote, paragraph, styled, type Blocks } from '../document/nodes.ts';
import { originOf, unknown } from '../evidence/provenance.ts';
import { controlled, notWitnessed } from '../evidence/summary.ts';
import { asOf } from '../parts/stamp.ts';
import { plainRow, table } from '../parts/table.ts';
import { checkList, scenarioList, tallyMarks, type ListOf } from '../parts/tally.ts';
import { caveatTags, suiteLink, suiteName, targetLink } from '../parts/target.ts';
import { allOf, brief, tallyOf, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

/** Which suite ran which targets, and how. */
export function method(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const ran = targets.filter(({ run }) => run);
  if (ran.length === 0) return paragraph('No run is recorded, so nothing has been verified.');
  const alike = Map.groupBy(ran, (each) =>
    [suiteName(each), each.format, each.run?.origin, each.run?.witnessed].join(),
  );
  const rows = [...alike.values()].map((members) => {
    const [first] = members as [TargetReport];
    const witness =
      first.run?.witnessed === undefined
        ? ''
        : first.run.witnessed
          ? ', with a witness'
          : ', with no witness';
    return plainRow(
      [first.run?.suite ? suiteLink(first) : unknown('not named'), aside(['format ', code(first.format)])],
      originOf(first.run) + witness,
      allOf(members, (target) => targetLink(context, target)),
    );
  });
  return [
    table('plain', 'How each target was verified', ['Suite', 'How', 'Targets'], rows),
    ran.some(({ run }) => run?.witnessed) &&
      footnote(
        'A witness is a proxy or hook with which Verdicts watches a run. If it sees that a scenario did not really test the subject, the scenario is blocked, whatever the suite reported.',
      ),
    ran.some(({ run }) => run?.witnessed === false) && footnote(notWitnessed),
  ];
}

/** Each target's figures, by unit. */
export function figures(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const hasUnscored = targets.some(({ counts }) => total(counts.unscored.scenarios) > 0);
  const rows = targets.map((target) => {
    const { scenarios, checks, unscored } = target.counts;
    const marks = (counts: Tally, listOf: ListOf) =>
      total(counts) > 0 ? tallyMarks(counts, listOf) : unknown('none');
    return plainRow(
      [targetLink(context, target), aside(asOf(context, [target]) || 'no run recorded'), caveatTags(target)],
      marks(scenarios, scenarioList(context, target)),
      marks(checks, checkList(context, target)),
      ...(hasUnscored ? [marks(unscored.scenarios, scenarioList(context, target, false))] : []),
    );
  });
  const head = hasUnscored
    ? ['Scored scenarios', 'Their checks', 'Unscored scenarios']
    : ['Scenarios', 'Checks'];
  return table('figures', 'Figures by target', ['Target', ...head], rows);
}

function controlLine(context: ViewContext, target: TargetReport) {
  const { scenarios } = target.counts;
  const stamp = asOf(context, [target]);
  const on = [' on ', targetLink(context, target), stamp && [', ', stamp], '.'];
  const figures = tallyOf(scenarios, 'scenario');
  const finding = !target.run
    ? ['No run is recorded', on, ' It does not show that the suite can fail.']
    : scenarios.failed > 0
      ? [`This suite can fail: ${figures}`, on]
      : [`Nothing failed: ${figures}`, on, ' It does not show that the suite can fail.'];
  const stale = target.freshness.state === 'stale' && ` That run is stale. ${brief(target.freshness.detail)}`;
  return styled(
    paragraph(finding, stale, aside(['A control for ', controlled(context, target.control ?? ''), '.'], ' ')),
    {
      class: `vd-callout vd-${scenarios.failed > 0 && !stale ? 'info' : 'warn'}`,
    },
  );
}

export function controls(context: ViewContext): Blocks {
  const all = context.report.targets.filter(({ control }) => control);
  if (all.length === 0)
    return paragraph(
      'No control is set up. A control runs a suite on a build that is known to be broken, to show that the suite can fail.',
    );
  return all.map((target) => controlLine(context, target));
}
