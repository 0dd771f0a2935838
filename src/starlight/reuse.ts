import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../model/project.ts';
import type { Report } from '../model/report.ts';
import { reportFingerprint } from '../report/fingerprint.ts';
import type { CompareSources } from '../sources/compare.ts';
import { scratchFolder } from '../store/scratch.ts';
import { filesUnder, stampOf } from '../util/file-stamps.ts';
import { sha256 } from '../util/names.ts';

/** What `build` prints. */
export interface Built {
  pages: number;
  /** Absent where there are several subjects, whose totals are not summed. */
  scenarios?: Report['totals']['scenarios'];
}

interface LastBuild {
  fingerprint: string;
  /** The files that it wrote, and any that Astro read besides the usual ones. */
  files: string[];
  stamp: string;
  built: Built;
}

/** A digest that changes whenever a page of the project could. */
export async function siteFingerprint(project: Project, compareSources: CompareSources): Promise<string> {
  const { root, dirs, config } = project;
  const files = [
    ...[dirs.content, dirs.public].flatMap(filesUnder),
    ...[config.logo ?? [], config.logoDark ?? []].flat().map((logo) => resolve(root, logo)),
    ...globSync(config.prose.pages, { cwd: root, absolute: true }).sort(),
  ];
  return `${await reportFingerprint(project, compareSources)} ${stampOf(files)}`;
}

const recordPath = (project: Project, out: string) =>
  join(scratchFolder(project, 'builds'), `${sha256(out).slice(0, 12)}.json`);

/** The last build into `out`, if it had the same inputs and its files are untouched. */
export function unchangedBuild(project: Project, out: string, fingerprint: string): Built | undefined {
  try {
    const last = JSON.parse(readFileSync(recordPath(project, out), 'utf8')) as LastBuild;
    return last.fingerprint === fingerprint && stampOf(last.files) === last.stamp ? last.built : undefined;
  } catch {
    // There is no record, or it was cut short.
    return undefined;
  }
}

export function rememberBuild(project: Project, out: string, last: Omit<LastBuild, 'stamp'>): void {
  writeFileSync(recordPath(project, out), JSON.stringify({ ...last, stamp: stampOf(last.files) }));
}
