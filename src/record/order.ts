import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { isFromFuture, type Provenance, type Run } from '../model/run.ts';
import { isSameBatch } from '../store/parts.ts';
import { partFolders, readRunRecord } from '../store/read.ts';
import { git } from '../util/git.ts';

// One rule orders runs, and it never looks at their results: a run replaces another only if it is known to be
// newer. One that is known to be older goes into the history. Where neither is known, both count.

const day = 86_400_000;
/** Files that are written together get slightly different modification times. */
const sameMoment = 1000;

const span = ({ startedAt, between }: Provenance) =>
  (between ?? [startedAt, startedAt]).map(Date.parse) as [earliest: number, latest: number];

function isNewer(run: Provenance, other: Provenance): boolean {
  const [[earliest], [, latest]] = [span(run), span(other)];
  if (earliest + (run.timeSource === 'ingest' ? sameMoment : 0) < latest) return false;
  // Copying a file gives it a new modification time, so the time that the file states must be newer too.
  const { wallTime, timeSource } = run;
  return !wallTime || timeSource === 'flag' || wallTime >= (other.wallTime ?? other.startedAt.slice(0, -1));
}

const isExact = ({ timeSource, wallTime }: Provenance) =>
  timeSource === 'files' ? !wallTime : timeSource !== 'ingest';

function isOlder(run: Provenance, other: Provenance): boolean {
  // A modification time can be shifted by a zone, or be that of a later copy.
  const margin = isExact(run) && isExact(other) ? 0 : day;
  return span(run)[1] + margin < span(other)[0];
}

const placeOf = ({ startedAt, orderedAt = startedAt }: Run) => Date.parse(orderedAt);

function after(folder: string, { startedAt }: Provenance): Pick<Provenance, 'orderedAt'> {
  const place = placeOf(readRunRecord(folder)) + 1;
  return place > Date.parse(startedAt) ? { orderedAt: new Date(place).toISOString() } : {};
}

/** Where a new run goes among the target's `folders`, which are oldest first. */
export function placeRun(run: Provenance, folders: string[]): Pick<Provenance, 'orderedAt' | 'alongside'> {
  const last = folders.at(-1);
  if (last === undefined) return {};
  if (run.timeSource === 'clock') {
    // A run that was stored before this one began is older, even if its date says otherwise.
    const wasHere = statSync(last).mtimeMs <= Date.parse(run.startedAt) + 1;
    return wasHere || placeOf(readRunRecord(last)) > Date.now() ? after(last, run) : {};
  }
  const current = folders.findLast((folder) => !isFromFuture(readRunRecord(folder)));
  if (current === undefined) return after(last, run);
  if (isOlder(run, readRunRecord(current))) return {};
  // The last run by time may be a late one of a release, which says nothing about unreleased code.
  const isUnreleased = (other: Run) => !other.release && !isFromFuture(other);
  const previous = (!run.release && folders.findLast((each) => isUnreleased(readRunRecord(each)))) || current;
  const { shards, alongside } = partFolders(previous);
  const undecided = [...alongside, ...shards, previous].filter((folder) => {
    const other = readRunRecord(folder);
    return run.release === other.release && !isSameBatch(run, other) && !isNewer(run, other);
  });
  return {
    ...after(last, run),
    ...(undecided.length > 0 && { alongside: undecided.map((each) => basename(each)) }),
  };
}

/** The date of the commit that a run tested, if this repository has it. */
export function commitDate(root: string, { commit, dirty, imported }: Provenance): number | undefined {
  if (!commit || dirty || imported) return undefined;
  return (
    Number(
      git(root, ['log', '-1', '--no-show-signature', '--format=%ct', '--end-of-options', commit, '--']),
    ) || undefined
  );
}
