import { fitsParts } from '../model/pattern.ts';
import type { ScenarioResult, TargetReport } from '../model/report.ts';

/** A judged target, indexed on first use so that a thousand claims need not each scan it. */
export class TargetLookup {
  readonly report: TargetReport;
  /** Whether it is known which scenarios the target has, and so which it has not. */
  readonly hasList: boolean;
  #byId?: Map<string, ScenarioResult[]>;
  #sorted?: ScenarioResult[];

  constructor(report: TargetReport, hasList: boolean) {
    this.report = report;
    this.hasList = hasList;
  }

  named(id: string): ScenarioResult[] {
    this.#byId ??= Map.groupBy(this.report.scenarios, (scenario) => scenario.id);
    return this.#byId.get(id) ?? [];
  }

  matching(pattern: string): ScenarioResult[] {
    const parts = pattern.split('*');
    if (parts.length === 1) return this.named(pattern);
    return this.#startingWith(parts[0] ?? '').filter(({ id }) => fitsParts(parts, id));
  }

  #startingWith(prefix: string): ScenarioResult[] {
    if (prefix === '') return this.report.scenarios;
    const sorted = (this.#sorted ??= this.report.scenarios.toSorted((a, b) => (a.id < b.id ? -1 : 1)));
    let start = 0;
    for (let end = sorted.length; start < end;) {
      const middle = (start + end) >>> 1;
      if ((sorted[middle]?.id ?? '') < prefix) start = middle + 1;
      else end = middle;
    }
    let end = start;
    while (sorted[end]?.id.startsWith(prefix)) end++;
    return sorted.slice(start, end);
  }
}
