import type { Config } from '../model/config.ts';
import type { KnownScenario } from '../model/facts.ts';
import type { Interface } from '../model/interface.ts';
import {
  runSummarySchema,
  type RunSummary,
  type ScenarioResult,
  type TargetReport,
} from '../model/report.ts';
import type { Provenance, Run } from '../model/run.ts';
import { isRunnable, type Target } from '../model/target.ts';
import { blocked, verdictOf, worst, type Reason } from '../model/verdict.ts';
import { idIndex } from '../util/id-index.ts';
import { countResults } from './counts.ts';
import { judgeFreshness, markStale, type Present } from './freshness.ts';
import { judgeInterface } from './interface/tested.ts';
import { judgeInterop } from './interop.ts';
import { joinParts, type RunWithParts } from './parts.ts';
import { absentScenario, judgeFindings, type FindingRules } from './scenario.ts';
import { compareWithSuite } from './suite-tally.ts';

/** The id of the row that stands for a run as a whole. */
export const wholeRun = '(run)';

/** A run with its parts, as its format reads it. */
export interface InterpretedRun extends RunWithParts {
  id: string;
  run: Provenance & Partial<Pick<Run, 'evidence' | 'expected'>>;
  interface?: Interface;
}

export interface TargetInput {
  target: Target;
  subject?: Config['subjects'][string];
  known?: KnownScenario[];
  /** Where there is no list: ids and wildcards that each need a result. */
  required?: string[];
  /** The scenarios of its suite, which other targets are on too. */
  shared?: { scenarios: KnownScenario[]; isFromFile: boolean };
  /** The id of the target that tests a newer release. */
  supersededBy?: string;
  /** Its runs of each release, read only when they are asked for. `lastComplete` is given if `last` is incomplete. */
  releases?: { release: string; read(): { last: InterpretedRun; lastComplete?: InterpretedRun } }[];
  /** Absent for a target with no run. */
  current?: InterpretedRun;
  /** When absent, nothing is marked stale. */
  present?: Present;
}

const notReported: Reason = { code: 'not-run', detail: 'The run holds no result for this scenario.' };

/** The expected scenarios in their order, each with a result, then whatever else was reported. */
function withExpected(
  results: ScenarioResult[],
  expected: KnownScenario[],
  absent: Reason,
  isShared = false,
): ScenarioResult[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  const listed = expected.map(({ id, scored, title, group, url, peer }) => {
    let result = byId.get(id);
    if (!result) result = { ...absentScenario(id, scored, absent), ...(isShared && { omitted: true }) };
    else if (!isShared) result.scored = scored;
    if (title) result.title ??= title;
    if (group) result.group ??= group;
    if (url) result.url ??= url;
    if (peer) result.peer ??= peer;
    return result;
  });
  const placed = new Set(listed);
  return listed.concat(results.filter((result) => !placed.has(result)));
}

/** All the scenarios that a target has, where that is known. */
export const expectedOf = ({ known, required, current }: TargetInput): KnownScenario[] | undefined =>
  known ?? (required ? undefined : current?.run.expected);

/** A row for each id or wildcard that no result matches. */
function unmetRows(required: string[], results: ScenarioResult[], absent: Reason): ScenarioResult[] {
  const fitting = idIndex(results);
  const unmet = [...new Set(required)].filter((pattern) => fitting(pattern).length === 0);
  return unmet.map((id) => absentScenario(id, true, absent));
}

/** A pass that is not in the suite's own file must not raise a subject's share. */
function unscoreExtraPasses(scenarios: ScenarioResult[], listed: number): void {
  for (const extra of scenarios.slice(listed)) if (extra.verdict === 'passed') extra.scored = false;
}

/** Gives each area the address that one of its scenarios names for it. */
function withUrls(groups: TargetReport['groups'], scenarios: Pick<KnownScenario, 'group' | 'groupUrl'>[]) {
  const urls = new Map<string | undefined, string>();
  for (const { group, groupUrl } of scenarios) if (groupUrl) urls.set(group, groupUrl);
  return groups.map((group) => (urls.has(group.id) ? { ...group, url: urls.get(group.id) } : group));
}

/** A blocked row, so that an incomplete run never counts as all passed. Not needed if another row has its code. */
function wholeRunRows(scenarios: ScenarioResult[], incomplete: Reason | undefined): ScenarioResult[] {
  const isShown = scenarios.some(
    (each) => each.scored && each.verdict === 'blocked' && each.reason.code === incomplete?.code,
  );
  return incomplete && !isShown ? [absentScenario(wholeRun, true, incomplete)] : [];
}

function summarize({ id, run }: InterpretedRun): RunSummary {
  // Parsing drops the fields that are stored and not published.
  return runSummarySchema.parse({ id, evidence: [], ...run });
}

function describe({ target, subject, supersededBy, current }: TargetInput) {
  const release = current ? current.run.release : target.release;
  const { id, name, format, role, protocol, platform, control } = target;
  const { warnings, allowBlocked = [], gateUnscored, reportOnly, maxAge, sources } = target;
  const selfReported = current?.run.imported ? true : target.imports;
  // In the title, so that no list, badge or feed shows an imported result without saying so.
  const variants = [...id.split('@').slice(1), ...(selfReported ? ['self-reported'] : [])];
  return {
    ...{ id, name, format, role, protocol, platform, control, release, supersededBy, selfReported },
    version: release ?? current?.run.subject?.version,
    title: (target.title ?? name) + (variants.length > 0 ? ` (${variants.join(', ')})` : ''),
    subject: { id: target.subject, title: subject?.title ?? target.subject, url: subject?.url },
    suiteUrl: target.suite?.url,
    runnable: isRunnable(target),
    canRunOne: isRunnable(target) ? target.canRunOne : undefined,
    policy: { warnings, allowBlocked, gateUnscored, reportOnly, maxAge, sources },
  };
}

export function judgeTarget(input: TargetInput, isExempt?: FindingRules['isExempt']): TargetReport {
  const { target, current, present, shared } = input;
  const run = current?.run;
  const noRun: Reason = { code: 'not-run', detail: `No run of ${target.id} is recorded.` };
  const { findings = [], incomplete, notices } = current ? joinParts(current, target) : {};
  const results = judgeFindings(findings, { warnings: target.warnings, isExempt, incomplete });
  const expected = expectedOf(input);
  const absent = run ? (incomplete ?? notReported) : noRun;
  let scenarios = expected ? withExpected(results, expected, absent) : results;
  scenarios = scenarios.concat(unmetRows(input.required ?? [], scenarios, absent));
  if (shared) scenarios = withExpected(scenarios, shared.scenarios, absent, true);
  const suiteFile = target.suite?.scenarios ? expected : shared?.isFromFile ? shared.scenarios : undefined;
  if (suiteFile) unscoreExtraPasses(scenarios, suiteFile.length);
  const suiteTally = compareWithSuite(findings, results);
  scenarios = scenarios.concat(wholeRunRows(scenarios, incomplete));

  const freshness = judgeFreshness(target, run, present);
  if (run && freshness.state === 'stale') markStale(scenarios, run, freshness);
  if (target.notes) {
    const notes = new Map(Object.entries(target.notes));
    for (const scenario of scenarios) if (notes.has(scenario.id)) scenario.note = notes.get(scenario.id);
  }
  const nothingScored = run
    ? blocked('no-result', 'The run holds no scored scenario.')
    : blocked(noRun.code, noRun.detail);
  const counted = countResults(scenarios, expected ? undefined : incomplete);
  return {
    ...describe(input),
    ...verdictOf(worst(scenarios.filter(({ scored }) => scored)) ?? nothingScored),
    scenarioSet:
      expected && (target.scenarios || target.suite?.scenarios)
        ? 'list'
        : expected && target.protocol
          ? 'version'
          : 'open',
    run: current && { ...summarize(current), ...(notices && { notices }) },
    incomplete,
    freshness,
    ...counted,
    groups: withUrls(counted.groups, [...(shared?.scenarios ?? []), ...(expected ?? []), ...findings]),
    suiteTally,
    interface: current?.interface && judgeInterface(current.interface, scenarios),
    interop: judgeInterop(target.interop ?? [], scenarios, {
      absent,
      isIncomplete: incomplete !== undefined,
    }),
    scenarios,
  };
}
