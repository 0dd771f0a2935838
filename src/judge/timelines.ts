// What is known of each target's earlier releases. `since.ts` derives "since 12.0.0" from it.
import { compareReleases, isSameRelease, type Since } from '../model/release.ts';
import type { TargetReport } from '../model/report.ts';
import { failed, passed, type Verdict } from '../model/verdict.ts';
import { reached } from './history.ts';
import type { TargetLookup } from './lookup.ts';
import { decides } from './releases.ts';
import type { FindingRules } from './scenario.ts';
import { judgeTarget, type TargetInput } from './target.ts';

/** A target that decides for its subject, and its earlier releases, each judged only when it is asked for. */
export interface Timeline {
  lookup: TargetLookup;
  earlier: { release: string; judge(): TargetReport }[];
}

/** The releases among a target's own runs. An incomplete rerun replaces only the results that it reached. */
function storedReleases({ target, releases = [] }: TargetInput, isExempt: FindingRules['isExempt']) {
  return releases.map(({ release, read }) => ({
    release,
    judge(): TargetReport {
      const { last, lastComplete } = read();
      const report = judgeTarget({ target, current: last }, isExempt);
      if (!lastComplete) return report;
      const newer = new Map(reached(report).map((scenario) => [scenario.id, scenario]));
      const complete = judgeTarget({ target, current: lastComplete }, isExempt);
      return { ...complete, scenarios: complete.scenarios.map((each) => newer.get(each.id) ?? each) };
    },
  }));
}

/** The verdict in one release, as far as a `since` tells it. */
function verdictIn(release: string, since: Since): Verdict | undefined {
  const [now, before] = since.change === 'passes' ? [passed, failed] : [failed, passed];
  if (isSameRelease(since.previous, release)) return before;
  const isTested = !since.untested?.some((each) => isSameRelease(each, release));
  return since.release && isTested && compareReleases(release, since.release) >= 0 ? now : undefined;
}

/** The releases that another site tested, with the results that its `since` of each scenario implies. */
function importedReleases({ current }: TargetInput, report: TargetReport): Timeline['earlier'] {
  const sinces = new Map(current?.run.imported ? current.findings.map(({ id, since }) => [id, since]) : []);
  return (current?.run.imported?.releases ?? []).map((release) => ({
    release,
    judge: () => ({
      ...report,
      scenarios: report.scenarios.flatMap(({ id, scored, group }) => {
        const since = sinces.get(id);
        const verdict = since && verdictIn(release, since);
        return verdict ? { id, scored, group, checks: [], ...verdict } : [];
      }),
    }),
  }));
}

/** `lookups` holds the judged target of each input, in the same order. */
export function timelinesOf(
  inputs: TargetInput[],
  lookups: TargetLookup[],
  exemptionOf: (target: string) => FindingRules['isExempt'],
): Timeline[] {
  const targets = lookups.map((lookup, index) => {
    const input = inputs[index] as TargetInput;
    return { lookup, input, stored: storedReleases(input, exemptionOf(input.target.id)) };
  });
  const listedReleases = (id: string) =>
    targets.flatMap(({ lookup: { report }, stored }) => {
      const { release, supersededBy, incomplete } = report;
      if (supersededBy !== id || !release) return [];
      const withEarlierRun = incomplete && stored.find((each) => isSameRelease(each.release, release));
      return withEarlierRun ?? { release, judge: () => report };
    });
  return targets
    .filter(({ lookup }) => decides(lookup.report))
    .map(({ lookup, input, stored }) => {
      const { id, release: newest } = lookup.report;
      const all = [...listedReleases(id), ...stored, ...importedReleases(input, lookup.report)];
      return {
        lookup,
        earlier: all.filter(({ release }) => !newest || compareReleases(release, newest) < 0),
      };
    });
}
