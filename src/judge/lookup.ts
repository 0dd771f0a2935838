import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { idIndex } from '../util/id-index.ts';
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
