import { scenariosById, targetsById } from '../../judge/lookup.ts';
import { reasonCodes } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { measured } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import { link, type Inline } from '../document/nodes.ts';
import { anchor, evidenceName, generatedHref, targetHref } from '../links.ts';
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
    const detailed = new Set(target.scenarios.filter((each) => !isPlainPass(context, target, each)));
    const isPlain = (scenario: ScenarioResult) => !detailed.has(scenario);
    const sections = Map.groupBy(target.scenarios, sectionRank);
    const ordered = [...sections]
      .sort(([a], [b]) => a - b)
      .flatMap(([, members]) => {
        // Scenarios that are shown with their checks come first, then the one-line ones by area.
        const byArea = Map.groupBy(members.filter(isPlain), ({ group }) => group ?? '');
        return members.filter((each) => !isPlain(each)).concat([...byArea.values()].flat());
      });
    return { sections, pages: paginate(ordered, (each) => (isPlain(each) ? 1 : 1 + each.checks.length)) };
  }),
);

const pageNumbers = memo((pages: ScenarioResult[][]) => {
  const numbers = new Map<string, number>();
  pages.forEach((page, index) => page.forEach(({ id }) => numbers.set(id, index + 1)));
  return numbers;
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
      : pageNumbers(layoutOf(context, target).pages).get(scenarioId));
  if (!page) return targetHref(context, targetId);
  return `${generatedHref(context, evidenceName(targetId), page)}#${anchor('s', scenarioId)}`;
}

export const scenarioLink = (context: ViewContext, targetId: string, id: string): Inline =>
  link(scenarioHref(context, targetId, id), brief(id));
