import { subjectsDiffer } from '../../judge/subjects.ts';
import type { ClaimReport, ScenarioResult, TargetReport } from '../../model/report.ts';
import { reasonSuffix, type Verdict } from '../../model/verdict.ts';
import { getOrAdd } from '../../util/memo.ts';
import type { IndexedList, IndexedName, SearchIndex } from '../assets/browser/search-index.ts';
import { inGroups } from '../claims/evidence.ts';
import { layoutOf } from '../evidence/layout.ts';
import { hasOwnName, ownTitle } from '../evidence/scenario.ts';
import { anchor, scenarioAnchor, evidenceName } from '../links.ts';
import { paginate } from '../parts/paging.ts';
import type { Streamed } from './json-file.ts';
import { targetLabel } from '../parts/target.ts';
import { verdictText } from '../parts/verdict.ts';
import type { ViewContext } from '../types.ts';
import { plainText } from '../parts/own-text.ts';

/** A result's verdict as the search shows it, such as "blocked (skipped)". */
function outcomeText(result: Verdict & { scored?: boolean }): string {
  return verdictText(result) + reasonSuffix(result) + (result.scored === false ? ', not scored' : '');
}

/** Every claim, scenario and check, with the page that it is on. The browser searches it. */
export function searchIndex(context: ViewContext): Streamed<SearchIndex> {
  const names: IndexedName[] = [];
  const numbers = new Map<string, number>();
  /** A name is stored once, however many targets have it. */
  const numberOf = (key: string, name: () => IndexedName) =>
    getOrAdd(numbers, key, () => names.push(name()) - 1);

  function scenarioPage(scenarios: ScenarioResult[]) {
    const page: IndexedList['pages'][number] = {};
    for (const scenario of scenarios) {
      const { id, checks } = scenario;
      const own = numberOf(id, () => [scenarioAnchor(context, id), id, ownTitle(scenario) ?? '']);
      (page[outcomeText(scenario)] ??= []).push(own);
      for (const check of checks) {
        if (!hasOwnName(check, scenario)) continue;
        const title = check.name === check.id ? '' : (check.name ?? '');
        const name = numberOf(`${id}\0${check.id}\0${title}`, () => [own, `${id}:${check.id}`, title]);
        (page[outcomeText(check)] ??= []).push(name);
      }
    }
    return page;
  }

  function claimPage(claims: ClaimReport[]) {
    const page: IndexedList['pages'][number] = {};
    for (const claim of claims) {
      const except = claim.except.length > 0 ? `, except ${claim.except.join(', ')}` : '';
      const outcome = subjectsDiffer(claim) ? 'differs by subject' : outcomeText(claim);
      (page[outcome + except] ??= []).push(
        names.push([anchor('c', claim.id), claim.id, plainText(claim.title)]) - 1,
      );
    }
    return page;
  }

  const { claims, targets } = context.report;
  const targetList = (target: TargetReport): IndexedList => ({
    title: targetLabel(target),
    path: evidenceName(target.id),
    pages: layoutOf(context, target).pages.map(scenarioPage),
  });
  const lists = [
    { title: 'Capabilities', path: 'capabilities', pages: paginate(inGroups(claims)).map(claimPage) },
    ...targets.map(targetList),
  ];
  return { slash: context.address.trailingSlash === 'always' ? '/' : '', names, lists };
}
