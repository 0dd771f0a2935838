import { loadFormat } from '../suites/index.ts';
import { judgeFreshness, type Present } from '../judge/freshness.ts';
import type { ReadRun } from '../judge/incomplete.ts';
import { joinParts } from '../judge/parts.ts';
import { exempts, judgeReport } from '../judge/report.ts';
import { judgeTarget, type InterpretedRun, type TargetInput } from '../judge/target.ts';
import { entryKey } from '../model/baseline.ts';
import type { Facts, KnownScenario } from '../model/facts.ts';
import { collecting, throwIfAny, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { sourcesFile, type Provenance, type Reading, type StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import type { SeenScenarios } from '../store/facts-file.ts';
import { lastRuns, readRun, readRunRecord } from '../store/read.ts';
import { runsByRelease, targetRuns } from '../store/releases.ts';
import { currentSuite, settingsDigest, variableDigests } from '../config/settings.ts';
import { comparingSources, type CompareSources } from '../sources/compare.ts';
import { knownScenarios } from '../config/targets.ts';
import type { Format } from '../suites/format.ts';

/** The present time. `SOURCE_DATE_EPOCH` can only move it forward: nix sets it to 1980, when nothing had expired. */
export function now(): Date {
  const epoch = process.env.SOURCE_DATE_EPOCH ?? '';
  return new Date(Math.max(Date.now(), /^\d{1,11}$/.test(epoch) ? Number(epoch) * 1000 : 0));
}

/** Reads facts by the rules of the format that they were recorded in, which the target may since have left. */
function interpret(format: Format, facts: Facts, run: Provenance): ReadRun {
  return {
    run,
    findings: format.interpret?.(facts, run) ?? facts.scenarios,
    exitStatuses: format.exitStatuses?.(facts, run),
  };
}

/** An import is stored under the time of its fetch, and judged and shown by the time that its site gave. */
export function asReported<Run extends Provenance>(run: Run): Run {
  return run.imported?.startedAt ? { ...run, startedAt: run.imported.startedAt, finishedAt: undefined } : run;
}

function findingsOf(format: Format, stored: StoredRun): InterpretedRun {
  const read = ({ facts, run }: StoredRun) => interpret(format, facts, asReported(run));
  const { id, facts, shards, alongside } = stored;
  return {
    id,
    ...read(stored),
    shards: shards?.map(read),
    alongside: alongside?.map(read),
    interface: facts.interface,
  };
}

/**
 * The releases that a target's runs tested. `read` gives a release's last run and, if that is incomplete, its last
 * complete one, so that a rerun which crashes does not erase what is known of the release.
 */
export async function releasesOf(
  target: Target,
  runs: string[],
): Promise<NonNullable<TargetInput['releases']>> {
  const releases = runsByRelease(runs).map(async ({ release, folders }) => {
    const formats = new Map<string, Format>();
    for (const folder of folders) formats.set(folder, await loadFormat(readRunRecord(folder).resultFormat));
    function read() {
      const found = lastRuns(folders, Infinity)
        .toReversed()
        .values()
        .map(({ folder }) => findingsOf(formats.get(folder) as Format, readRun(folder)));
      const last = found.next().value as InterpretedRun;
      const isComplete = (run: InterpretedRun) => !joinParts(run, target).incomplete;
      return { last, lastComplete: isComplete(last) ? undefined : found.find(isComplete) };
    }
    return { release, read };
  });
  return Promise.all(releases);
}

const listsOf = ({ scenarios }: Target, known: TargetInput['known']) =>
  known ? { known } : { required: scenarios };

async function inputOf(
  project: Project,
  target: Target,
  stored: StoredRun | undefined,
): Promise<TargetInput> {
  // The Report's evidence is published, and the list of sources would show a private repository's files.
  const run = stored && {
    ...stored.run,
    evidence: stored.run.evidence.filter(({ path }) => path !== sourcesFile),
  };
  const current = run && findingsOf(await loadFormat(run.resultFormat), { ...stored, run });
  return {
    target,
    subject: project.config.subjects[target.subject],
    ...listsOf(target, project.known.get(target.id)),
    current,
  };
}

export async function presentOf(
  project: Project,
  target: Target,
  stored: Pick<StoredRun, 'run' | 'folder'>,
  compareSources: CompareSources,
): Promise<Present> {
  return {
    now: now(),
    ...compareSources(target, stored),
    settings: settingsDigest(target),
    variables: variableDigests(project, Object.keys(stored.run.variables ?? {})),
    suite: await currentSuite(project, target),
  };
}

interface ReportOptions {
  ignoreStaleness?: boolean;
  /** By default, with those of the work tree. */
  compareSources?: CompareSources;
  /** Saves reading earlier releases' runs, where no `since` is shown. */
  ignoreReleases?: boolean;
  /** The folders of runs to judge in place of some targets' current ones, by target id. */
  runs?: Map<string, string>;
}

/** Reads each target's newest run and judges the project. */
export async function loadReport(project: Project, options: ReportOptions = {}): Promise<Report> {
  const problems: Problem[] = [];
  const compareSources = options.compareSources ?? comparingSources(project);
  const targets: TargetInput[] = [];
  const seen: SeenScenarios = new Map();
  const bySuite = Map.groupBy(project.targets, ({ suite }) => suite?.name);
  const isOnSharedSuite = ({ suite }: Target) => suite?.name && bySuite.get(suite.name)?.length !== 1;
  for (const target of project.targets) {
    await collecting(problems, async () => {
      const folders = targetRuns(project.dirs.results, target);
      const folder = options.runs?.get(target.id) ?? folders.at(-1);
      const stored =
        folder === undefined ? undefined : readRun(folder, isOnSharedSuite(target) ? seen : undefined);
      const releases = stored && !options.ignoreReleases ? await releasesOf(target, folders) : [];
      const present =
        stored && !options.ignoreStaleness
          ? await presentOf(project, target, stored, compareSources)
          : undefined;
      targets.push({ ...(await inputOf(project, target, stored)), present, releases });
    });
  }
  throwIfAny(problems);
  const { claims, baseline, config } = project;
  return judgeReport({ title: config.title, targets, claims, baseline, now: now() });
}

/**
 * A past run of a target, judged by today's rules and before staleness. It must report only the scenarios that were
 * expected of it then. `baseline` is the current Report's, whose entries that hold may exempt a skipped check.
 */
export async function judgeStoredRun(
  project: Project,
  target: Target,
  stored: StoredRun,
  baseline: BaselineReport[] = [],
): Promise<TargetReport> {
  const exempt = new Set(baseline.filter((entry) => entry.state === 'holds' && exempts(entry)).map(entryKey));
  const input = { ...(await inputOf(project, target, stored)), known: undefined };
  return judgeTarget(input, (scenario, check) =>
    exempt.has(entryKey({ target: target.id, scenario, check })),
  );
}

/** Whether running the target again could tell something new. */
export async function hasChanged(project: Project, target: Target): Promise<boolean> {
  const folder = targetRuns(project.dirs.results, target).at(-1);
  const stored = folder === undefined ? undefined : readRun(folder);
  if (!stored || (await judgeStoredRun(project, target, stored)).incomplete) return true;
  const { run } = stored;
  const present = await presentOf(project, target, stored, comparingSources(project));
  // A run that was only marked as a release stays fresh, and yet the code may have moved on.
  const tested = target.release ? run : { ...run, release: undefined };
  return judgeFreshness(target, tested, present).state !== 'fresh';
}

/** A run of a target that belongs to no project, as `read`, `test` and `init` have. */
interface UnstoredRun extends Reading {
  target: Target;
  expected?: KnownScenario[];
}

export async function reportOfUnstored(runs: UnstoredRun[], root: string): Promise<Report> {
  const targets = runs.map(async ({ target, facts, provenance, expected }) => {
    const { format: resultFormat, role, protocol } = target;
    const usual = { origin: 'ingest', timeSource: 'ingest', startedAt: now().toISOString() } as const;
    const run = { ...usual, resultFormat, role, protocol, expected, ...provenance };
    const id = run.origin === 'run' ? 'trial' : 'files';
    const current = {
      id,
      ...interpret(await loadFormat(run.resultFormat), facts, run),
      interface: facts.interface,
    };
    return { target, ...listsOf(target, await knownScenarios(target, root)), current };
  });
  const title = runs[0]?.target.name ?? '';
  return judgeReport({ title, targets: await Promise.all(targets), claims: [], baseline: [], now: now() });
}
