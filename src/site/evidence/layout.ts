import { scenariosById, targetsById } from '../../judge/lookup.ts';
import { reasonCodes } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { measured } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import { link, type Inline } from '../document/nodes.ts';
import { scenarioAnchor, evidenceName, generatedHref, targetHref } from '../links.ts';
import { flakyScenarios } from '../lookup.ts';
import { paginate } from '../parts/paging.ts';
import { brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

/** Whether a scenario is shown on one line: it passed, or did when it last ran, and there is no more to say. */
export function isPlainPass(context: ViewContext, target: TargetReport, scenario: ScenarioResult): boolean {
  const { id, title, checks, note, retry, peer, inBaseline } = scenario;
  const [check] = checks;
  if (!check || checks.length > 1 || measured(scenario).verdict !== 'passed') return false;
  if (note || retry || peer || inBaseline || flakyScenarios(context, target).has(id)) return false;
  return (
    !(check.message || check.evidence || check.links || check.repeats) &&
    (check.description ?? title) === title
  );
}

/** Orders the sections: scored before unscored, and in each failed, then blocked by reason, then passed. */
export function sectionRank(scenario: ScenarioResult): number {
  const blocked = scenario.verdict === 'blocked' ? 1 + reasonCodes.indexOf(scenario.reason.code) : 0;
  return (scenario.scored ? 0 : 100) + (scenario.verdict === 'passed' ? 99 : blocked);
}

const layouts = memo((context: ViewContext) =>
  memo((target: TargetReport) => {
    const isPlain = (scenario: ScenarioResult) => isPlainPass(context, target, scenario);
    const sections = Map.groupBy(target.scenarios, sectionRank);
    const ordered: ScenarioResult[] = [];
    for (const [, members] of [...sections].sort(([a], [b]) => a - b)) {
      // Scenarios that are shown with their checks come first, then the one-line ones by area.
      const byArea = Map.groupBy(members, (each) => isPlain(each) && (each.group ?? ''));
      const lists = [...byArea].sort(([a], [b]) => Number(a !== false) - Number(b !== false));
      for (const [, list] of lists) for (const each of list) ordered.push(each);
    }
    return { sections, pages: paginate(ordered, (each) => (isPlain(each) ? 1 : 1 + each.checks.length)) };
  }),
);

/** Finds a scenario's page. Most links lead to the first pages, so later ones are indexed only when needed. */
const pageFinder = memo((pages: ScenarioResult[][]) => {
  const numbers = new Map<string, number>();
  let indexed = 0;
  return (wanted: string): number | undefined => {
    while (!numbers.has(wanted) && indexed < pages.length)
      for (const { id } of pages[indexed++] ?? []) numbers.set(id, indexed);
    return numbers.get(wanted);
  };
});

/** A target's scenarios by section and by page. */
export const layoutOf = (context: ViewContext, target: TargetReport) => layouts(context)(target);

/** A scenario's evidence, or its target's page if the current run has no such scenario. */
export function scenarioHref(context: ViewContext, targetId: string, scenarioId: string | undefined): string {
  const target = targetsById(context.report).get(targetId);
  const isListed = target && scenarioId !== undefined;
  const page =
    isListed &&
    (context.permalinks
      ? scenariosById(target).has(scenarioId) && 1
      : pageFinder(layoutOf(context, target).pages)(scenarioId));
  if (!page) return targetHref(context, targetId);
  return `${generatedHref(context, evidenceName(targetId), page)}#${scenarioAnchor(context, scenarioId)}`;
}

export const scenarioLink = (context: ViewContext, targetId: string, id: string): Inline =>
  link(scenarioHref(context, targetId, id), brief(id));
