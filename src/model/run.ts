import { z } from 'zod';
import { exchangeSchema, knownScenarioSchema, type Facts } from './facts.ts';
import { commitHash } from './fields.ts';
import { omissionSchema } from './omission.ts';
import { recordedReasonSchema } from './verdict.ts';

export const storedFormat = 1;

/** The evidence file that lists a run's sources. */
export const sourcesFile = 'sources.json';

/** Clocks of different machines may differ by this many milliseconds. */
export const clockSkew = 5 * 60_000;

const suiteSchema = z.object({
  name: z.string(),
  version: z.string().optional(),
  /** The git commit of a local build. */
  commit: z.string().optional(),
});

export const exitSchema = z.object({
  code: z.number().int().optional(),
  signal: z.string().optional(),
  timedOut: z.boolean().optional(),
});

export const evidenceSchema = z.object({
  /** Within the run's folder, with forward slashes. */
  path: z.string(),
  /** Of the file with LF line endings. */
  sha256: z.string(),
});

const importedSchema = z.object({
  /** The URL or path of the site's `status.json`, and the target's id there. */
  from: z.string(),
  target: z.string(),
  /** The target's evidence page there. */
  evidenceUrl: z.string().optional(),
  /** When it ran there. The run's own `startedAt` is when it was fetched, so that the last fetch is current. */
  startedAt: z.iso.datetime().optional(),
  /** The releases that its `since` rests on. */
  releases: z.array(z.string()).optional(),
  /** Why that site calls its passes stale. */
  stale: z.string().optional(),
});

/** Where a run came from. What is not known is absent. */
export const provenanceSchema = z.object({
  origin: z.enum(['run', 'ingest', 'plan']),
  resultFormat: z.string(),
  suite: suiteSchema.optional(),
  protocol: z.string().optional(),
  role: z.string().optional(),
  transport: z.string().optional(),
  subject: z.object({ name: z.string().optional(), version: z.string().optional() }).optional(),
  /** The release of the subject that was tested. Such a run outlives changes to the sources, and pruning. */
  release: z.string().optional(),
  /** Set for results that another site reported. The other fields are then that site's, except `startedAt`. */
  imported: importedSchema.optional(),
  commit: z.string().optional(),
  /** The date of that commit, in seconds. It tells whether a release's run or an unreleased one tested later code. */
  committedAt: z.number().optional(),
  dirty: z.boolean().optional(),
  /** The target's label for where it runs. */
  platform: z.string().optional(),
  /** The system that Verdicts saw itself running on. */
  system: z.string().optional(),
  startedAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
  /** What `startedAt` was taken from; `ingest` means that it is only when the files were written. */
  timeSource: z.enum(['clock', 'flag', 'files', 'ingest']),
  /** The time that ingested files state, where it has no zone. A newer run must not state an earlier one. */
  wallTime: z.string().optional(),
  /** The earliest and the latest time at which it can have run, where `startedAt` is uncertain. */
  between: z.tuple([z.iso.datetime(), z.iso.datetime()]).optional(),
  /** The time that it is sorted by, if `startedAt` would put it before a run that it must follow. */
  orderedAt: z.iso.datetime().optional(),
  /** The ids of earlier runs that may in fact be newer than this one. Their failures and blocks still count. */
  alongside: z.array(z.string()).optional(),
  /** A digest of the ingested files, which tells a repeated ingest from a new run. */
  inputs: z.string().optional(),
  command: z.string().optional(),
  exit: exitSchema.optional(),
  /** The test runner that wrote the files, where they show it. */
  runner: z.string().optional(),
  omissions: z.array(omissionSchema).optional(),
  /** A link to the CI job. */
  ci: z.string().optional(),
  /** Ingests of one target in one batch are the shards of one run. */
  batch: z.string().optional(),
  shard: z.object({ number: z.number().int(), of: z.number().int() }).optional(),
  /** Whether a witness watched, for formats that have one. */
  witnessed: z.boolean().optional(),
  /** What Verdicts saw stop the run, such as a subject that exited. */
  blocked: recordedReasonSchema.optional(),
  /** It was blocked because a pull request from a fork or Dependabot gets no secrets. */
  secretsWithheld: z.literal(true).optional(),
  /** What the subject was asked and answered, where that is why the run could not begin. */
  exchanges: z.array(exchangeSchema).optional(),
  /** Sentences for the reader, such as which of several results was kept. */
  notices: z.array(z.string()).optional(),
  /** Digests of the subject's sources and of the target's settings, which tell when the run is stale. */
  sources: z.string().optional(),
  settings: z.string().optional(),
  /** Digests of other states of the same sources, such as a CI job's checkout after its build step. */
  sameSources: z.array(z.string()).optional(),
  /** A digest of each variable that the settings take from the environment, unless it is a secret. */
  variables: z.record(z.string(), z.string()).optional(),
});

/** `run.json`. It is stored: add optional fields only. */
export const runSchema = z.object({
  format: z.literal(storedFormat),
  target: z.string(),
  ...provenanceSchema.shape,
  recordedAt: z.iso.datetime(),
  expected: z.array(knownScenarioSchema).optional(),
  evidence: z.array(evidenceSchema),
});

export type Suite = z.infer<typeof suiteSchema>;
export type Exit = z.infer<typeof exitSchema>;
export type Provenance = z.infer<typeof provenanceSchema>;
export type Run = z.infer<typeof runSchema>;

export interface StoredRun {
  /** The name of its folder: `<time>-<digest>`. */
  id: string;
  /** The absolute path of its folder. */
  folder: string;
  run: Run;
  facts: Facts;
  /** Earlier folders that count with it: the other shards of its batch, and the runs in `alongside`. */
  shards?: StoredRun[];
  alongside?: StoredRun[];
}

/** A file to store beside the facts. Its path must be safe on every system: see `safeName`. */
export interface EvidenceFile {
  path: string;
  text: string;
}

/** What a reader found in a set of files. */
export interface Reading {
  facts: Facts;
  evidence?: EvidenceFile[];
  /** What the files themselves say about their run. */
  provenance?: Partial<Provenance>;
}

/** A suite's version as users are shown it, and as baselines are bound to it. */
export function suiteRevision(suite: Suite | undefined): string | undefined {
  return [suite?.version, suite?.commit?.slice(0, 12)].filter(Boolean).join('+') || undefined;
}

/** Such as "CommonMark 0.31.2". Empty if there is no suite. */
export const suiteLabel = (suite: Suite | undefined): string =>
  [suite?.name, suiteRevision(suite)].filter(Boolean).join(' ');

/** Such as " at 8082dcb", for a sentence. Empty if the commit is unknown. */
export function atCommit({ commit, dirty }: Pick<Provenance, 'commit' | 'dirty'>, length = 7): string {
  return commit ? ` at ${commit.slice(0, length)}${dirty ? ' with uncommitted changes' : ''}` : '';
}

/** Whether it was recorded by a machine whose clock was ahead, so that its date cannot be trusted. */
export function isFromFuture({ startedAt }: Provenance, now = new Date()): boolean {
  return Date.parse(startedAt) > now.getTime() + clockSkew;
}

/** Whether a typed revision names this suite. A commit may be shortened, and may stand without the version. */
export function isRevisionOf(typed: string, suite: Suite | undefined): boolean {
  const own = [suite?.version, suite?.commit].flatMap((part) => part?.split('+') ?? []);
  const isSame = (one: string, other: string) =>
    one === other ||
    ([one, other].every((id) => commitHash.test(id)) && (one.startsWith(other) || other.startsWith(one)));
  const parts = typed.split('+');
  // If the suite has a commit, the typed revision must include it.
  const last = own.at(-1) ?? '';
  return isSame(parts.at(-1) ?? '', last) && parts.every((part) => own.some((each) => isSame(part, each)));
}
