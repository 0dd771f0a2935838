import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join, posix, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { yamlPath } from '../../config/yaml-path.ts';
import { configSchema } from '../../model/config.ts';
import { safeName } from '../../util/names.ts';
import { InputError, problemsIn } from '../../util/problem.ts';
import type { Project } from '../../model/project.ts';
import type { Report } from '../../model/report.ts';
import { runFile, runFolderName, runTime } from '../../store/layout.ts';
import { partsOf, type Links } from '../../store/parts.ts';
import { parseLinks, readRunRecord, targetFolder } from '../../store/read.ts';
import { findStatusFile } from '../../store/published/source.ts';
import { judgeFreshness } from '../../judge/freshness.ts';
import { loadReport, presentOf } from '../report.ts';
import { git, listFiles, listFolder, readBlobs, unpack, type TreeEntry } from '../../util/git.ts';
import { loadProject } from '../../config/load.ts';
import { pathFrom } from '../../util/paths.ts';
import { scratchFolder } from '../../store/scratch.ts';
import { comparingSources, type CompareSources } from '../../sources/compare.ts';
import { parseYamlFile } from '../../util/yaml.ts';
import { inReleaseOrder } from '../../store/releases.ts';

/** Where the project is in a commit. `prefix` is its folder, from the top of the repository. */
interface Origin {
  root: string;
  commit: string;
  prefix: string;
}

/** Lists a folder of the project at the commit. The paths are from the top of the repository. */
function entriesOf({ root, commit, prefix }: Origin, folder: string): TreeEntry[] {
  const fromTop = posix.join(prefix, pathFrom(root, resolve(root, folder))).replace(/^\.$|\/$/, '');
  return listFolder(root, `${commit}:${fromTop}`).map((entry) => ({
    ...entry,
    path: posix.join(fromTop, entry.path),
  }));
}

function filesNamed(origin: Origin, folder: string, ...names: string[]): TreeEntry[] {
  return entriesOf(origin, folder).filter(({ path }) => names.includes(posix.basename(path)));
}

/** Unpacks the commit's settings, claims and baselines below `top`, and reads them. */
async function unpackProject(origin: Origin, configs: TreeEntry[], top: string): Promise<Project> {
  const folder = join(top, origin.prefix);
  unpack(origin.root, configs, top);
  const path = yamlPath(folder, folder, 'verdicts');
  const { dirs, targets } = parseYamlFile(path, basename(path), configSchema).value;
  const suiteFiles = Object.values(targets).flatMap(
    ({ suite }) => (suite && 'scenarios' in suite && suite.scenarios) || [],
  );
  const lists = new Set([...Object.values(targets).flatMap(({ baseline }) => baseline ?? []), ...suiteFiles]);
  const files = [
    ...filesNamed(origin, dirs.content, 'claims.yaml', 'claims.yml', 'baseline.yaml', 'baseline.yml'),
    ...[...lists].flatMap((list) => filesNamed(origin, join(list, '..'), basename(list))),
  ];
  unpack(origin.root, files, top);
  // A suite's list of scenarios that is installed or generated is in no commit, so use the present one.
  for (const list of suiteFiles) {
    const [here, there] = [resolve(origin.root, list), resolve(folder, list)];
    if (there.startsWith(top + sep) && existsSync(here) && !existsSync(there))
      cpSync(here, there, { dereference: true });
  }
  return loadProject(folder);
}

/** Each target's current run, with its shards and any run of the same time. Paths are from the results folder. */
function newestRuns(origin: Origin, { config, targets }: Project): TreeEntry[] {
  const wanted = new Map(targets.map((target) => [safeName(target.id), target]));
  return entriesOf(origin, config.dirs.results).flatMap(({ path, object }) => {
    const target = posix.basename(path);
    if (!wanted.has(target)) return [];
    const runs = listFolder(origin.root, object).filter((run) => runFolderName.test(run.path));
    const ids = runs.map((run) => run.path);
    const linksOf = (wanted: string[]) =>
      readBlobs(
        origin.root,
        wanted.map((id) => `${object}:${id}/${runFile}`),
      ).map((bytes, index) => parseLinks(`${path}/${wanted[index]}`, bytes));
    // Only a last run that is marked as a release can be of older code, and so not current.
    const isMarked = !wanted.get(target)?.release && linksOf(ids.slice(-1))[0]?.release;
    const links = isMarked ? linksOf(ids) : [];
    const ordered = inReleaseOrder(
      [...ids.entries()],
      ([index]) => links[index]?.release,
      ([index]) => links[index] as Links,
    );
    const newest = runTime(ordered.at(-1)?.[1] ?? '');
    const tied = ids.filter((id) => runTime(id) === newest);
    const parts = linksOf(tied).flatMap((run) => Object.values(partsOf(run, () => ids, linksOf)).flat());
    const current = [...tied, ...parts];
    return runs
      .filter((run) => current.includes(run.path))
      .map((run) => ({ ...run, path: `${target}/${run.path}` }));
  });
}

const rulesOf = ({ config, known, claims, baseline }: Project) => [config, known, claims, baseline];

/** If the base has the same settings and runs as the head, reuse the head's Report and judge only freshness again. */
async function withFreshnessOf(base: Project, head: Report, compareSources: CompareSources): Promise<Report> {
  const targets = head.targets.map(async (judged) => {
    const target = base.targets.find(({ id }) => id === judged.id);
    if (!target || !judged.run) return judged;
    const folder = join(targetFolder(base.dirs.results, target.id), judged.run.id);
    const run = readRunRecord(folder);
    const present = await presentOf(base, target, { run, folder }, compareSources);
    return { ...judged, freshness: judgeFreshness(target, run, present) };
  });
  return { ...head, targets: await Promise.all(targets) };
}

async function projectReport(project: Project, head: Report, origin: Origin, configs: TreeEntry[]) {
  const { root, commit } = origin;
  const scratch = mkdtempSync(join(scratchFolder(project), 'base-'));
  const [top, results] = [join(scratch, 'tree'), join(scratch, 'results')];
  try {
    const unpacked = await unpackProject(origin, configs, top);
    const dirs = Object.entries(unpacked.config.dirs).map(([name, path]) => [name, resolve(root, path)]);
    const inPlace: Project = { ...unpacked, root, dirs: { ...project.dirs, ...Object.fromEntries(dirs) } };
    const runs = newestRuns(origin, inPlace);
    const compareSources = comparingSources(inPlace, commit);
    const headRuns = head.targets.flatMap(({ id, run }) => (run ? `${safeName(id)}/${run.id}` : []));
    const hasSameRuns = isDeepStrictEqual(new Set(runs.map(({ path }) => path)), new Set(headRuns));
    if (hasSameRuns && isDeepStrictEqual(rulesOf(inPlace), rulesOf(project)))
      return await withFreshnessOf(inPlace, head, compareSources);
    mkdirSync(results);
    for (const run of runs) unpack(root, listFiles(root, run.object), join(results, run.path));
    return await loadReport({ ...inPlace, dirs: { ...inPlace.dirs, results } }, { compareSources });
  } catch (error) {
    // The scratch folder is about to go, and means nothing to the user.
    const inCommit = (file: string) => file.replace(/^.*\.verdicts[/\\]base-\w+[/\\]/, '');
    const short = commit.slice(0, 12);
    throw new InputError(
      problemsIn(error).map((problem) => ({ ...problem, file: `${short}:${inCommit(problem.file ?? '')}` })),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function publishedReport({ root, commit }: Origin, ref: string, file: string): Promise<Report> {
  const { readPublished } = await import('../../store/published/report.ts');
  const read = (path: string) =>
    readBlobs(root, [`${commit}:${posix.join(file, '..', path)}`])[0] ?? Buffer.alloc(0);
  return readPublished({ name: `${ref}:${file}`, bytes: read('status.json'), linked: read });
}

/**
 * The Report at a commit, read without touching the work tree: of the project there, or of the site that a
 * Pages branch holds. Undefined if it holds neither.
 */
export async function reportAtCommit(project: Project, head: Report, commit: string, ref: string) {
  const { root } = project;
  const origin = { root, commit, prefix: git(root, ['rev-parse', '--show-prefix']) ?? '' };
  const configs = filesNamed(origin, '.', 'verdicts.yaml', 'verdicts.yml');
  if (configs.length > 0) return projectReport(project, head, origin, configs);
  const file = findStatusFile(listFiles(root, commit).map(({ path }) => path));
  return file === undefined ? undefined : publishedReport(origin, ref, file);
}
