import { fits, fitsParts } from '../util/pattern.ts';
import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { trigramIndex } from './trigram-index.ts';

/** Building the index costs about as much as this many scans. */
const scansBeforeIndexing = 10;

/** A judged target, indexed on demand so that a thousand claims need not each scan it. */
export class TargetLookup {
  readonly report: TargetReport;
  /** Whether it is known which scenarios the target has, and so which it has not. */
  readonly hasList: boolean;
  #byId?: Map<string, ScenarioResult[]>;
  #blocksHolding?: (texts: string[]) => ScenarioResult[][];
  #byGroup?: Map<string, ScenarioResult[]>;
  #scans = 0;

  constructor(report: TargetReport, hasList: boolean) {
    this.report = report;
    this.hasList = hasList;
  }

  named(id: string): ScenarioResult[] {
    this.#byId ??= Map.groupBy(this.report.scenarios, (scenario) => scenario.id);
    return this.#byId.get(id) ?? [];
  }

  /** The scenarios whose ids fit a pattern and, if there are `groups`, whose areas fit one of those. */
  matching(pattern: string, groups?: string[]): ScenarioResult[] {
    if (groups) {
      this.#byGroup ??= Map.groupBy(this.report.scenarios, ({ group }) => group ?? '');
      const areas = [...this.#byGroup].filter(([area]) => groups.some((group) => fits(group, area)));
      return areas.flatMap(([, members]) => members.filter(({ id }) => fits(pattern, id)));
    }
    const parts = pattern.split('*');
    if (parts.length === 1) return this.named(pattern);
    if (this.#scans++ === scansBeforeIndexing) this.#blocksHolding = trigramIndex(this.report.scenarios);
    const blocks = this.#blocksHolding?.(parts) ?? [this.report.scenarios];
    return blocks.flatMap((block) => block.filter(({ id }) => fitsParts(parts, id)));
  }
}
