import type { ClaimReport, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import { idIndex } from '../util/id-index.ts';
import { memo } from '../util/memo.ts';
import { fits } from '../util/pattern.ts';

/** A judged target, with quick ways to find its scenarios. */
export class TargetLookup {
  readonly report: TargetReport;
  /** Whether the target has a fixed list of scenarios, so that any other id is no part of it. */
  readonly hasList: boolean;
  readonly #fitting: (pattern: string) => ScenarioResult[];
  #byGroup?: Map<string, ScenarioResult[]>;

  constructor(report: TargetReport, hasList: boolean) {
    this.report = report;
    this.hasList = hasList;
    this.#fitting = idIndex(report.scenarios);
  }

  named(id: string): ScenarioResult[] {
    return this.#fitting(id).filter((scenario) => scenario.id === id);
  }

  /** The scenarios whose ids fit a pattern and, if there are `groups`, whose areas fit one of those. */
  matching(pattern: string, groups?: string[]): ScenarioResult[] {
    if (!groups) return this.#fitting(pattern);
    this.#byGroup ??= Map.groupBy(this.report.scenarios, ({ group }) => group ?? '');
    const areas = [...this.#byGroup].filter(([area]) => groups.some((group) => fits(group, area)));
    return areas.flatMap(([, members]) => members.filter(({ id }) => fits(pattern, id)));
  }
}

const byId = <Item extends { id: string }>(items: Item[]) => new Map(items.map((item) => [item.id, item]));

export const targetsById = memo((report: Report) => byId(report.targets));
export const claimsById = memo((report: Report) => byId(report.claims));
export const subjectsById = memo((report: Report) => byId(report.subjects ?? []));
export const scenariosById = memo((target: TargetReport) => byId(target.scenarios));

const areasById = memo(({ groups }: TargetReport) => Map.groupBy(groups, ({ id }) => id));

/** The scored, or the unscored, part of one of a target's areas. */
export const areaIn = (target: TargetReport, area: string, isScored = true) =>
  areasById(target)
    .get(area)
    ?.find(({ scored }) => scored === isScored);

/** The claim and every claim that it depends on, each once. */
function withDependencies(report: Report, claim: ClaimReport): ClaimReport[] {
  const found = new Set([claim]);
  for (const { claims } of found) {
    for (const { id } of claims) found.add(claimsById(report).get(id) ?? claim);
  }
  return [...found];
}

/** The targets that hold the evidence of one claim or of several, through other claims too. */
export function targetsBehind(report: Report, claims: ClaimReport | ClaimReport[]): TargetReport[] {
  const ids = [claims]
    .flat()
    .flatMap((claim) => withDependencies(report, claim))
    .flatMap(({ cells }) => cells.map(({ target }) => target));
  return [...new Set(ids)].flatMap((id) => targetsById(report).get(id) ?? []);
}
