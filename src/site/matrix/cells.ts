import type { TableCell } from 'mdast';
import { verdictOfAbsent } from '../../judge/compare.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { aside, link, span, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { targetHref } from '../links.ts';
import { flakyScenarios } from '../lookup.ts';
import { changeMark } from '../parts/changed.ts';
import { asOf } from '../parts/stamp.ts';
import { cell } from '../parts/table.ts';
import { bar, shortTally } from '../parts/tally.ts';
import { caveatTags, tag } from '../parts/target.ts';
import { reasonText, verdictBlock } from '../parts/verdict.ts';
import { brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export const noVerdict = (words: Inline): Inline => span('vd-none', words);

const absent = { version: 'not in this version', list: 'not in this target’s list', open: 'not in this run' };

/** A scenario's cell in the table of scored scenarios, or in that of unscored ones. */
export function scenarioCell(
  context: ViewContext,
  target: TargetReport,
  row: { id: string; scored: boolean; showReason: typeof reasonText },
  scenario: ScenarioResult | undefined,
): TableCell {
  const was = changeMark(context, { target: target.id, scenario: row.id });
  if (!scenario) {
    const block = verdictOfAbsent(target);
    if (!block) return cell([noVerdict(absent[target.scenarioSet ?? 'open']), was]);
    return cell([verdictBlock(block, targetHref(context, target.id), row.showReason), was], {
      class: 'vd-blocked',
    });
  }
  const href = scenarioHref(context, target.id, scenario.id);
  if (scenario.scored !== row.scored)
    return cell(noVerdict(link(href, scenario.scored ? 'scored here' : 'not scored here')));
  const content = [
    verdictBlock(scenario, href, row.showReason),
    was,
    scenario.inBaseline && scenario.verdict !== 'passed' && tag('in the baseline'),
    flakyScenarios(context, target).has(scenario.id) && tag('flaky', 'warn'),
    scenario.note && aside(`Note: ${brief(scenario.note)}`),
  ];
  return cell(content, { class: `vd-${scenario.verdict}` });
}

export function rollUpCell(counts: TargetReport['counts']['scenarios'] | undefined): TableCell {
  if (!counts) return cell(noVerdict('none'));
  return cell([bar(counts), shortTally(counts)]);
}

export function columnHead(context: ViewContext, target: TargetReport, label: string): Inline {
  return [
    link(targetHref(context, target.id), label),
    aside(asOf(context, [target]) || 'no run recorded'),
    caveatTags(target),
  ];
}
