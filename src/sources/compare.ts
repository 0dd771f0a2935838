import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourcesNow } from '../judge/freshness.ts';
import type { Project } from '../model/project.ts';
import { sourcesFile, type EvidenceFile, type StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { isInRepository, isShallow } from '../util/git.ts';
import { Checkout, digestOf, hasSources, type Snapshot } from './checkout.ts';

/** The run's overall digest decides whether it is stale. A file's digest only names what changed, so it can be short. */
const short = (digest: string | undefined) => digest?.slice(0, 12);

/** The list that is stored with a run, so that a clone without its commit can still name what has changed. */
export function listOfSources(snapshot: Snapshot): EvidenceFile {
  const entries = [...snapshot].map(
    ([path, digest]) => `${JSON.stringify(path.normalize())}:"${short(digest)}"`,
  );
  return { path: sourcesFile, text: `{\n${entries.sort().join(',\n')}\n}\n` };
}

function storedList({ run, folder }: Pick<StoredRun, 'run' | 'folder'>): Snapshot | undefined {
  if (!run.evidence.some(({ path }) => path === sourcesFile)) return undefined;
  return new Map(Object.entries<string>(JSON.parse(readFileSync(join(folder, sourcesFile), 'utf8'))));
}

function differences(...snapshots: [Snapshot, Snapshot]): string[] {
  const [then, now] = snapshots.map(
    (files) => new Map([...files].map(([path, digest]) => [path.normalize(), short(digest)])),
  ) as [Snapshot, Snapshot];
  return [...new Set([...then.keys(), ...now.keys()])]
    .filter((path) => then.get(path) !== now.get(path))
    .sort();
}

/** Compares a run's sources with the present ones. It gives nothing where they were never known. */
export type CompareSources = (target: Target, stored: Pick<StoredRun, 'run' | 'folder'>) => SourcesNow;

/** Compares with the work tree, or with `presentCommit` if it is given. */
export function comparingSources(project: Project, presentCommit?: string): CompareSources {
  const { root } = project;
  const checkouts = new Map<string | undefined, Checkout>();
  const checkoutAt = (commit?: string) => {
    const checkout = checkouts.get(commit) ?? new Checkout(project, commit);
    checkouts.set(commit, checkout);
    return checkout;
  };

  return (target, stored) => {
    const { sources: recorded, sameSources = [], origin, dirty } = stored.run;
    const commit = dirty ? undefined : stored.run.commit;
    if (!hasSources(target) || !(recorded || (commit && origin === 'ingest'))) return {};
    const present = checkoutAt(presentCommit);
    const { snapshot, unmatchedGlobs } = present.read(target.sources);
    const isAccepted = (files: Snapshot) =>
      [recorded, ...sameSources].some((digest) => digest && digest === digestOf(files));
    // If `sources` names build output that is absent here, compare the whole repository instead.
    if (
      isAccepted(snapshot) ||
      (unmatchedGlobs.length > 0 && sameSources.length > 0 && isAccepted(present.read().snapshot))
    )
      return { sources: 'same' };

    if (present.gitError && isInRepository(root))
      return { unconfirmed: `git cannot read this checkout (${present.gitError.said})` };
    if (present.gitError && snapshot.size === 0)
      return recorded ? { unconfirmed: 'this folder is not a git checkout' } : {};

    const list = storedList(stored);
    if (list) {
      // The list may be of the whole repository, as above.
      const scopes = sameSources.length > 0 ? [snapshot, present.read().snapshot] : [snapshot];
      const [changedFiles] = scopes
        .map((files) => differences(list, files))
        .sort((a, b) => a.length - b.length);
      return { sources: 'changed', changedFiles };
    }
    // With no list, the run's commit says what it tested, unless `sources` names files that no commit holds.
    const then = commit === undefined ? undefined : checkoutAt(commit);
    const tested = then && !then.gitError ? then.read(target.sources) : undefined;
    if (tested && tested.snapshot.size > 0 && tested.unmatchedGlobs.length === 0) {
      const changedFiles = differences(tested.snapshot, snapshot);
      return { sources: changedFiles.length > 0 ? 'changed' : 'same', changedFiles };
    }
    if (recorded) return { sources: 'changed' };
    const mayLackIt = then?.gitError && snapshot.size > 0 && isShallow(root);
    return mayLackIt
      ? { unconfirmed: `this shallow clone lacks its commit (run \`git fetch --depth=1 origin ${commit}\`)` }
      : {};
  };
}
