import { entryKey, type BaselineEntry } from '../model/baseline.ts';
import type { Claim } from '../model/claims.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { refersTo } from '../model/target.ts';
import { tally } from '../model/verdict.ts';
import { judgeBaseline } from './baseline.ts';
import { judgeClaims } from './claims.ts';
import { judgeGate } from './gate.ts';
import { TargetLookup } from './lookup.ts';
import { judgeTarget, type TargetInput } from './target.ts';

export interface ReportInput {
  title: string;
  targets: TargetInput[];
  claims: Claim[];
  baseline: BaselineEntry[];
  now: Date;
}

/** Whether an entry may take a skipped check out of its scenario's roll-up. */
export function exempts(entry: Pick<BaselineEntry, 'class' | 'check' | 'expect'>): boolean {
  return entry.class === 'not-applicable' && entry.check !== undefined && entry.expect === 'blocked';
}

function judgeWithBaseline(
  project: ReportInput,
  exempt: Set<string>,
): { lookups: TargetLookup[]; entries: BaselineReport[] } {
  const lookups = project.targets.map((input) => {
    const target = input.target.id;
    const report = judgeTarget(input, (scenario, check) => exempt.has(entryKey({ target, scenario, check })));
    return new TargetLookup(report, (input.known ?? input.current?.run.expected) !== undefined);
  });
  const entries = judgeBaseline(project.baseline, lookups, project.now);
  const lapsed = entries.filter((entry) => entry.state !== 'holds' && exempt.has(entryKey(entry)));
  if (lapsed.length === 0) return { lookups, entries };
  // An entry that does not hold exempts nothing, and that is known only once its result and guard are judged.
  return judgeWithBaseline(project, exempt.difference(new Set(lapsed.map(entryKey))));
}

function totalScenarios(targets: TargetReport[]) {
  const total = tally([]);
  for (const { control, counts } of targets) {
    if (control !== undefined) continue;
    for (const word of ['passed', 'failed', 'blocked'] as const) total[word] += counts.scenarios[word];
  }
  return total;
}

/** Facts in, Report out. Every verdict and count that Verdicts shows is decided here. */
export function judgeReport(input: ReportInput): Report {
  const exempt = input.baseline
    .filter(exempts)
    .flatMap((entry) =>
      input.targets
        .filter(({ target }) => refersTo(entry.target, target.id))
        .map(({ target }) => entryKey({ ...entry, target: target.id })),
    );
  const { lookups, entries } = judgeWithBaseline(input, new Set(exempt));
  const targets = lookups.map(({ report }) => report);
  const claims = judgeClaims(input.claims, lookups);
  return {
    format: 1,
    title: input.title,
    totals: { scenarios: totalScenarios(targets), claims: tally(claims) },
    gate: judgeGate(targets, entries),
    targets,
    claims,
    baseline: entries,
  };
}
