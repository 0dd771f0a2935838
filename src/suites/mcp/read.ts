import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { z } from 'zod';
import type { ScenarioFact } from '../../model/facts.ts';
import type { EvidenceFile, Provenance, Reading } from '../../model/run.ts';
import type { Target } from '../../model/target.ts';
import { collecting, InputError, throwIfAny, type Problem } from '../../util/problem.ts';
import { dateRun, modifiedAt, type DatedFile } from '../reading/dates.ts';
import { findFiles, shownPath } from '../reading/files.ts';
import { checkOf, evidenceOf, readEntries, type Entry } from './result-files.ts';
import { resultName, timeSuffix } from './result-names.ts';

interface Result {
  scenario: string;
  role?: string;
  /** In milliseconds since 1970, or 0 if it is not known. */
  time: number;
  modified: number;
  /** Absent for a folder in which the suite wrote nothing. */
  entries?: Entry[];
}

const zonedTime = z.iso.datetime({ offset: true });

/** A scenario that throws, or whose client hangs, leaves its folder with no `checks.json`. */
function emptyFolders(path: string): string[] {
  if (!statSync(path).isDirectory()) return [];
  const options = { cwd: path, onlyDirectories: true, dot: true, followSymbolicLinks: false };
  return ['.', ...globSync('**/*Z', { ...options, ignore: ['**/node_modules', '**/.git'] })]
    .map((folder) => resolve(path, folder))
    .filter((folder) => timeSuffix.test(folder) && !existsSync(join(folder, 'checks.json')));
}

function resultAt(path: string, entries?: Entry[]): Result {
  const { time, ...name } = resultName(path);
  const written = [time, entries?.[0]?.timestamp].find((each) => zonedTime.safeParse(each).success);
  return { ...name, time: written ? Date.parse(written) : 0, modified: modifiedAt(path), entries };
}

async function findResults(paths: string[]): Promise<Result[]> {
  const problems: Problem[] = [];
  const results: Result[] = [];
  const files = findFiles(paths, (name) => /(?:^|[._-])checks\.json$/.test(name));
  for (const file of files) await collecting(problems, () => results.push(resultAt(file, readEntries(file))));
  throwIfAny(problems);
  // A dated folder with results further down belongs to a whole run, not to a scenario.
  const empty = paths
    .flatMap(emptyFolders)
    .filter((folder) => !files.some((file) => file.startsWith(folder)));
  return results.concat(empty.map((folder) => resultAt(folder)));
}

/** The newest result of one scenario. Results that cannot be put in order all count, so the worst wins. */
function newest(results: Result[]): Result[] {
  const last = results.reduce((time, result) => Math.max(time, result.time), 0);
  return results.filter(({ time }) => time === last || time === 0);
}

function nothingFound(paths: string[], role: string | undefined, others: Result[]): InputError {
  const file = paths.map(shownPath).join(', ');
  const other = others[0]?.role;
  return new InputError(
    other
      ? { file, message: `holds results for the ${other} role, not for ${role}`, hint: 'Check the role.' }
      : { file, message: 'holds no checks.json', hint: 'The suite writes results only when given `-o DIR`.' },
  );
}

export async function readResults(paths: string[], target: Target): Promise<Reading> {
  const found = await findResults(paths);
  const results = found.filter(({ role }) => !role || !target.role || role === target.role);
  if (results.length === 0) throw nothingFound(paths, target.role, found);

  const scenarios: ScenarioFact[] = [];
  const evidence: EvidenceFile[] = [];
  const kept: DatedFile[] = [];
  for (const [id, ofScenario] of Map.groupBy(results, ({ scenario }) => scenario)) {
    const current = newest(ofScenario);
    const entries = current.flatMap((result) => result.entries ?? []);
    const file = current.some((result) => result.entries) ? evidenceOf(id, entries) : undefined;
    if (file) evidence.push(file);
    const scenario = { id, checks: entries.map(checkOf), evidence: file && [file.path] };
    scenarios.push(scenario);
    for (const { time, modified } of current) {
      const stated = time ? { time, hasZone: true } : undefined;
      kept.push({ name: `The result of ${id}`, stated, modified, scenarios: [scenario] });
    }
  }

  const replaced = results.length - kept.length;
  const notices = [
    replaced > 0 &&
      `The files hold several runs. The newest result of each scenario was kept, and older ones left out: ${replaced}.`,
    found.length > results.length &&
      `Results of other roles were left out: ${found.length - results.length}.`,
  ].filter((notice) => notice !== false);
  const roles = new Set(results.flatMap(({ role }) => role ?? []));
  const { dating, leftovers } = dateRun(kept);
  const provenance: Partial<Provenance> = { witnessed: false, ...dating };
  if (leftovers.length > 0) provenance.omissions = leftovers;
  if (roles.size === 1) provenance.role = [...roles][0];
  if (notices.length > 0) provenance.notices = notices;
  return { facts: { scenarios: scenarios.sort((a, b) => (a.id < b.id ? -1 : 1)) }, evidence, provenance };
}
