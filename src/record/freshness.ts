import { variableDigest } from '../config/settings.ts';
import type { Project } from '../model/project.ts';
import { sourcesFile, type EvidenceFile, type Provenance, type Reading } from '../model/run.ts';
import { variableNames, type Target } from '../model/target.ts';
import { listOfSources } from '../sources/compare.ts';
import { readOutputs, rememberOutputs } from '../sources/outputs.ts';
import { Checkout, digestOf, hasSources, type Snapshot } from '../sources/checkout.ts';
import { git } from '../util/git.ts';
import { ciProvenance } from './ci.ts';
import { isSecretVariable, type Secrets } from './redact/secrets.ts';

/** What a run stores about the files that it tested. */
interface RecordedSources {
  provenance: Pick<Provenance, 'sources' | 'sameSources'>;
  evidence: EvidenceFile[];
}

/** The reading, with the list of its sources among its evidence. */
export function withSources<Found extends Reading>(reading: Found, { evidence }: RecordedSources): Found {
  return {
    ...reading,
    evidence: [...(reading.evidence ?? []).filter(({ path }) => path !== sourcesFile), ...evidence],
  };
}

/** `others` are states of the checkout that count as the same sources. */
function recorded(tested: Snapshot, others: Snapshot[] = []): RecordedSources {
  const sources = digestOf(tested);
  if (!sources) return { provenance: {}, evidence: [] };
  const same = [...new Set(others.flatMap((other) => digestOf(other) ?? []))].filter(
    (digest) => digest !== sources,
  );
  return {
    provenance: { sources, sameSources: same.length > 0 ? same : undefined },
    evidence: [listOfSources(tested)],
  };
}

/** A CI job starts from a clean checkout, so whatever differs from its commit was made from it by the job's steps. */
function isJobOf({ root }: Project, commit: string, batch: string | undefined): boolean {
  const isJob = ciProvenance().commit === commit || Boolean(batch && process.env.CI);
  return isJob && git(root, ['rev-parse', 'HEAD']) === commit;
}

/**
 * A CI job's sources as they are in a clean checkout. If `sources` names build output, which a clean checkout lacks,
 * the whole repository is used instead.
 */
function committedSources(project: Project, { sources }: Target, commit: string, built: Checkout): Snapshot {
  const committed = new Checkout(project, commit);
  const namesBuild =
    committed.read(sources).unmatchedGlobs.length > built.read(sources).unmatchedGlobs.length;
  return committed.read(namesBuild ? undefined : sources).snapshot;
}

/** The sources of results that were made elsewhere, from their commit. */
export function sourcesOfIngest(
  project: Project,
  target: Target,
  { commit, dirty, batch }: Partial<Provenance>,
): RecordedSources {
  if (!commit || dirty || !hasSources(target)) return recorded(new Map());
  const here = new Checkout(project);
  const present = here.read(target.sources);
  if (isJobOf(project, commit, batch))
    return recorded(committedSources(project, target, commit, here), [present.snapshot]);
  const committed = new Checkout(project, commit).read(target.sources);
  if (committed.unmatchedGlobs.length > present.unmatchedGlobs.length) return recorded(new Map());
  // Untracked files may be the suite's output, so the sources match with or without them.
  return recorded(committed.snapshot, [new Map([...here.untracked(target.sources), ...committed.snapshot])]);
}

/**
 * Reads the sources before a run, so that an edit made while it runs makes it stale. `finish` then finds the files
 * that the run wrote, which are not sources.
 */
export function watchSources(project: Project, target: Target, batch: string | undefined) {
  const { sources } = target;
  const untrackedIn = (checkout: Checkout) =>
    new Map([undefined, sources].flatMap((globs) => [...checkout.untracked(globs, { withOutputs: true })]));
  const before = new Checkout(project);
  const tested = new Map(hasSources(target) ? before.read(sources).snapshot : []);
  const untrackedBefore = untrackedIn(before);
  const known = readOutputs(project);
  // The checkout says nothing about a service that runs elsewhere.
  const state = hasSources(target) || target.start ? before.state(sources) : {};

  function finish() {
    const after = new Checkout(project);
    const written = [...untrackedIn(after)].filter(([path, digest]) => untrackedBefore.get(path) !== digest);
    // A file that existed before the run may have been edited by hand during it. It counts as output only once a
    // second run rewrites it.
    const outputs = new Map(written.filter(([path]) => !untrackedBefore.has(path) || known.has(path)));
    rememberOutputs(
      project,
      written.map(([path]) => [path, outputs.get(path) ?? '']),
    );
    if (!hasSources(target)) return { ...recorded(tested), unmatchedGlobs: [] };

    const { commit } = state;
    const isJob = commit !== undefined && isJobOf(project, commit, batch);
    const atStart = new Map(tested);
    const committed = [...known].filter(
      ([path, digest]) => digest && tested.has(path) && !untrackedBefore.has(path),
    );
    // An output stays a source where git tracks it, or where a glob matches nothing else.
    for (const [path] of [...outputs, ...committed]) {
      const digest = after.read(sources).snapshot.get(path);
      if (digest) tested.set(path, digest);
      else tested.delete(path);
    }
    // With no `.gitignore`, the outputs may well be committed along with the results.
    const withOutputs = new Map([...after.untracked(sources, { withOutputs: true }), ...tested]);
    return {
      ...(isJob
        ? recorded(committedSources(project, target, commit, after), [atStart, after.read(sources).snapshot])
        : recorded(tested, [withOutputs])),
      unmatchedGlobs: after.read(sources).unmatchedGlobs,
    };
  }
  return { state, finish };
}

/** These describe the machine or the job, or Verdicts sets them. */
const systemVariable =
  /^(?:HOME|PWD|OLDPWD|(?:NODE_|PYTHON|LD_LIBRARY_|GO)?PATH|TMPDIR|TE?MP|USER|UID|SHELL|HOSTNAME|RANDOM|PORT|CI|(?:VERDICTS|CI|GITHUB|RUNNER|XDG|BUILDKITE|CIRCLE)_\w+)$/;

/** A digest of each variable that the target's settings take from the environment. Secrets rotate, and have none. */
export function recordedVariables(
  project: Project,
  target: Target,
  secrets: Secrets,
): Provenance['variables'] {
  const names = variableNames(target).filter(
    (name) => !systemVariable.test(name) && !isSecretVariable(secrets, name),
  );
  const digests = names.sort().map((name) => [name, variableDigest(project, name, process.env[name])]);
  return digests.length > 0 ? Object.fromEntries(digests) : undefined;
}
