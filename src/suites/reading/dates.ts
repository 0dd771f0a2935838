import { statSync } from 'node:fs';
import type { ScenarioFact } from '../../model/facts.ts';
import { omissionReason, type Omission } from '../../model/omission.ts';
import { clockSkew, type Provenance } from '../../model/run.ts';

const hour = 3_600_000;
// Zones run from UTC−12 to UTC+14.
const [east, west] = [14 * hour, 12 * hour];
// Runners that have no time write year 1 or 1970, and reproducible archives date their files 1980.
const isPlausible = (time: number) => time > Date.UTC(2000, 0) && time < Date.UTC(9999, 0);
const iso = (time: number) => new Date(time).toISOString();

/** A time that a file states, in milliseconds. One with no zone is read as UTC. */
interface StatedTime {
  time: number;
  hasZone: boolean;
}

const isoTime = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$/;

export function parseTime(stated: string | number | undefined): StatedTime | undefined {
  const [, day, clock, zone] = isoTime.exec(String(stated)) ?? [];
  if (stated === undefined || (!day && typeof stated === 'string' && !stated.endsWith(' GMT')))
    return undefined;
  const time = new Date(day ? `${day}T${clock}${zone?.replace(/UTC|GMT/, 'Z') ?? 'Z'}` : stated).getTime();
  return isPlausible(time) ? { time, hasZone: !day || zone !== undefined } : undefined;
}

/** A file's modification time, or the present if that time is implausible or in the future. */
export function modifiedAt(path: string): number {
  const { mtimeMs } = statSync(path);
  return isPlausible(mtimeMs) ? Math.min(Math.floor(mtimeMs), Date.now()) : Date.now();
}

export interface DatedFile {
  name: string;
  stated?: StatedTime;
  modified: number;
  /** The scenarios that it has results for. */
  scenarios: ScenarioFact[];
}

type Dating = Pick<Provenance, 'startedAt' | 'timeSource' | 'wallTime' | 'between'>;

function dateFile({ stated, modified }: Pick<DatedFile, 'stated' | 'modified'>, now = Date.now()): Dating {
  const whenWritten = { startedAt: iso(modified), timeSource: 'ingest' } as const;
  if (!stated) return whenWritten;
  const { time, hasZone } = stated;
  const [earliest, latest] = hasZone ? [time, time] : [time - east, time + west];
  // The runner's clock was wrong, so the file could be of any age.
  if (earliest > now + clockSkew) return { ...whenWritten, between: [iso(0), iso(modified)] };
  const asStated = { startedAt: iso(Math.min(time, now)), timeSource: 'files' } as const;
  if (hasZone) return asStated;
  const wallTime = iso(time).slice(0, -1);
  // Unless the file was copied later, its modification time settles the zone.
  if (earliest <= modified && modified <= latest + hour)
    return { ...asStated, wallTime, startedAt: iso(modified) };
  return { ...asStated, wallTime, between: [iso(earliest), iso(Math.min(latest, now))] };
}

const timeOf = ({ stated, modified }: DatedFile) => Math.min(stated?.time ?? modified, Date.now());
const newestOf = (files: DatedFile[]) =>
  files.reduce<DatedFile | undefined>(
    (best, file) => (best && timeOf(best) > timeOf(file) ? best : file),
    undefined,
  );

/**
 * Dates a run by its newest file. A file from long before that is left over from another run, so results that
 * only such files hold are blocked. A stated time is never compared with a modification time.
 */
export function dateRun(files: DatedFile[]): { dating?: Dating; leftovers: Omission[] } {
  const newestStated = newestOf(files.filter(({ stated }) => stated));
  const lastWritten = files.reduce((time, { modified }) => Math.max(time, modified), 0);
  const age = (file: DatedFile) =>
    (file.stated && newestStated ? timeOf(newestStated) : lastWritten) - timeOf(file);
  const { old = [], recent = [] } = Object.groupBy(files, (file) =>
    age(file) > east + west ? 'old' : 'recent',
  );
  const current = new Set(old.length > 0 ? recent.flatMap(({ scenarios }) => scenarios) : []);
  const leftovers = old.map((file) => {
    const omission = {
      kind: 'leftover-file',
      file: file.name,
      text: iso(timeOf(file)).slice(0, 10),
    } as const;
    for (const scenario of file.scenarios)
      if (!current.has(scenario)) scenario.blocked = omissionReason(omission);
    return omission;
  });
  const newest = newestStated ?? newestOf(files);
  return { dating: newest && dateFile(newest), leftovers };
}
