import type { Facts } from '../model/facts.ts';
import { InputError } from '../util/problem.ts';
import type { Provenance, Run } from '../model/run.ts';

type Timing = Pick<Provenance, 'startedAt' | 'timeSource'> & { notice?: string };

export interface CurrentRun {
  run: Run;
  facts(): Facts;
}

const hour = 3_600_000;
/** Clocks of CI machines differ by this much. */
export const clockSkew = hour / 12;
// Zones run from UTC−12 to UTC+14.
const [ahead, behind] = [14 * hour, 12 * hour];

function passing({ scenarios }: Facts): Map<string, boolean> {
  return new Map(
    scenarios.map(({ id, checks, blocked }) => [
      id,
      !blocked &&
        checks.length > 0 &&
        checks.every(({ outcome }) => outcome === 'success' || outcome === 'info'),
    ]),
  );
}

/** Whether these facts, made current, would hide something that did not pass in the current run. */
function wouldHide(facts: Facts, current: CurrentRun): boolean {
  if (current.run.blocked) return true;
  const now = passing(facts);
  return passing(current.facts())
    .entries()
    .some(([id, passed]) => !passed && now.get(id) !== false);
}

function at(time: number, timeSource: Timing['timeSource'], notice?: string): Timing {
  return { startedAt: new Date(time).toISOString(), timeSource, notice };
}

/** A time with no zone is read as UTC, and trusted only as far as the zone cannot matter. */
function placeWallTime(wallTime: string, facts: Facts, current: CurrentRun | undefined, now: number): Timing {
  const wall = Date.parse(`${wallTime}Z`);
  const said = `The files say ${wallTime.slice(0, 19)}, with no time zone`;
  const asUtc = at(wall, 'files', `${said}. It is read as UTC.`);
  const asIngested = at(now, 'ingest', `${said}.`);
  if (!current) return wall <= now ? asUtc : asIngested;

  const other = Date.parse(current.run.startedAt);
  const isInDoubt = !current.run.wallTime && wall - ahead <= other && other <= wall + behind;
  const isNewer = isInDoubt
    ? !wouldHide(facts, current)
    : current.run.wallTime
      ? wallTime >= current.run.wallTime
      : wall > other;
  if (isNewer) return wall >= other && wall <= now ? asUtc : asIngested;
  const time = wall < other ? wall : Math.min(wall - ahead, other - 1);
  if (!isInDoubt && time === wall) return asUtc;
  return at(
    time,
    'files',
    `${said}, so they may be older than the run of ${current.run.startedAt}, and rank before it. Give --time to say when they ran.`,
  );
}

/** When ingested results count as executed, from what their files say. An old pass never hides a newer result. */
export function timeOfFiles(
  { startedAt, wallTime }: Partial<Provenance>,
  facts: Facts,
  current: CurrentRun | undefined,
  now: number,
): Timing {
  const earliest = startedAt
    ? Date.parse(startedAt)
    : wallTime
      ? Date.parse(`${wallTime}Z`) - ahead
      : undefined;
  if (earliest === undefined) return at(now, 'ingest');
  if (earliest <= now + clockSkew) {
    return wallTime && !startedAt
      ? placeWallTime(wallTime, facts, current, now)
      : at(Math.min(earliest, now), 'files');
  }
  const said = `say ${startedAt ?? wallTime}, which is in the future`;
  if (!current || !wouldHide(facts, current)) return at(now, 'ingest', `The files ${said}.`);
  throw new InputError({
    message: `the files ${said}, so they cannot be ordered against the current run, which has worse results`,
    hint: 'Give --time, such as `--time now`.',
  });
}

/** A zoneless time that later ones can be compared with. */
export function plausibleWallTime(
  { startedAt, wallTime }: Partial<Provenance>,
  now: number,
): string | undefined {
  return !startedAt && Date.parse(`${wallTime}Z`) - ahead <= now + clockSkew ? wallTime : undefined;
}
