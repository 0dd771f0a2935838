import { loadFormat } from '../suites/index.ts';
import { commitHash } from '../model/fields.ts';
import { sha256 } from '../util/names.ts';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import type { Provenance, StoredRun, Suite, Reading } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { commitNamed } from '../util/git.ts';
import { currentSuite, settingsDigest } from '../config/settings.ts';
import { listRuns, partFolders, readRunRecord } from '../store/read.ts';
import { ciProvenance } from './ci.ts';
import { sourcesOfIngest, withSources } from './freshness.ts';
import { platformsDiffer } from './platform.ts';
import { declaredSubject, layered, recordRun } from './record.ts';
import { redactError } from './redact/redact-reading.ts';
import { createRedactor } from './redact/redact.ts';
import { secretsOf } from './redact/secrets.ts';

/** What the user says about the run. */
export interface IngestFlags {
  time?: string;
  commit?: string;
  dirty?: boolean;
  platform?: string;
  suiteVersion?: string;
  subjectVersion?: string;
  command?: string;
  exitCode?: number;
  ci?: string;
  batch?: string;
  shard?: Provenance['shard'];
}

/** `stored` is absent when the current run is this very one. */
interface Ingested {
  stored?: StoredRun;
  /** The folder of the target's current run. */
  current: string;
}

function resolveCommit({ root }: Project, revision: string | undefined): string | undefined {
  if (revision === undefined) return undefined;
  const found = commitNamed(root, revision);
  // A shallow checkout may not have it.
  if (found || commitHash.test(revision.toLowerCase())) return found ?? revision.toLowerCase();
  throw new InputError({ message: `--commit "${revision}" names no commit`, hint: 'Give its hash.' });
}

/** The version is only ever one that was stated: the suite that is installed here need not be the one that ran. */
async function suiteOf(
  project: Project,
  target: Target,
  inFiles?: Suite,
  flagged?: string,
): Promise<Suite | undefined> {
  if (!target.suite && (inFiles || !flagged))
    return inFiles && { ...inFiles, version: flagged ?? inFiles.version };
  const declared = await currentSuite(project, { ...target, suite: { name: target.suite?.name } });
  return declared && { name: declared.name, version: flagged ?? target.suite?.version };
}

/** The provenance without its time. Each value is from the flags, else the files, else the target, else CI. */
async function provenanceOf(
  project: Project,
  target: Target,
  files: Partial<Provenance>,
  flags: IngestFlags,
) {
  const { format: resultFormat, protocol, role } = target;
  const stated = flags.platform ?? files.platform;
  if (target.platform && stated && platformsDiffer(target.platform, stated)) {
    throw new InputError({
      message: `these results are from ${stated}, and "${target.id}" is for ${target.platform}`,
      hint: 'Ingest them into the target of their own platform.',
    });
  }
  const ci = ciProvenance();
  const commit = resolveCommit(project, flags.commit ?? files.commit ?? ci.commit);
  const { dirty, command, exitCode, batch, shard, suiteVersion, subjectVersion } = flags;
  return layered(
    { origin: 'ingest', resultFormat, startedAt: '', timeSource: 'ingest' },
    { ci: ci.ci, protocol, role, release: target.release, subject: declaredSubject(project, target) },
    files,
    {
      ...{ commit, dirty, command, batch, shard, ci: flags.ci, platform: target.platform ?? stated },
      suite: await suiteOf(project, target, files.suite, suiteVersion),
      subject: subjectVersion ? { name: files.subject?.name, version: subjectVersion } : undefined,
      exit: exitCode === undefined ? undefined : { code: exitCode },
      settings: settingsDigest(target),
    },
  );
}

async function record(
  project: Project,
  target: Target,
  reading: Reading,
  flags: IngestFlags,
): Promise<Ingested> {
  const { startedAt, timeSource, wallTime, between, ...files } = reading.provenance ?? {};
  const provenance = await provenanceOf(project, target, files, flags);
  const sources = sourcesOfIngest(project, target, provenance);
  provenance.sources = sources.provenance.sources;
  const inputs = sha256(
    JSON.stringify([provenance, flags.time, files.inputs ?? reading, project.known.get(target.id)]),
  );

  const newest = () => listRuns(project.dirs.results, target.id).at(-1);
  const current = newest();
  const parts = current ? [current, ...partFolders(current).shards] : [];
  if (current && parts.some((folder) => readRunRecord(folder).inputs === inputs)) return { current };

  const time = flags.time
    ? { startedAt: flags.time, timeSource: 'flag' as const, finishedAt: undefined }
    : { startedAt: startedAt ?? new Date().toISOString(), timeSource: timeSource ?? 'ingest', between };
  const stored = recordRun(project, target, withSources(reading, sources), {
    ...provenance,
    ...sources.provenance,
    ...time,
    wallTime,
    inputs,
  });
  return { stored, current: newest() ?? stored.folder };
}

/** Records result files that were made elsewhere as one run of the target. */
export async function ingest(
  project: Project,
  target: Target,
  paths: string[],
  flags: IngestFlags,
): Promise<Ingested> {
  try {
    return await record(
      project,
      target,
      await (await loadFormat(target.format)).read(paths, target, project.root),
      flags,
    );
  } catch (error) {
    throw redactError(error, createRedactor(secretsOf(target), project.root));
  }
}
