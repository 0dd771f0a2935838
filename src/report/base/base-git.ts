import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join, posix, resolve, sep } from 'node:path';
import { configSchema } from '../../model/config.ts';
import { safeName } from '../../util/names.ts';
import { InputError } from '../../util/problem.ts';
import type { Project } from '../../model/project.ts';
import type { Report } from '../../model/report.ts';
import { runFolderName, runTime } from '../../store/digest.ts';
import { runFile } from '../../store/encode.ts';
import { partsOf } from '../../store/parts.ts';
import { parseLinks } from '../../store/read.ts';
import { findStatusFile } from '../../store/published/source.ts';
import { judgeBase } from './base-report.ts';
import { yamlPath } from '../../config/content-file.ts';
import { git, listFiles, listFolder, readBlobs, unpack, type TreeEntry } from '../../util/git.ts';
import { loadProject } from '../../config/load.ts';
import { pathFrom } from '../../util/paths.ts';
import { scratchFolder } from '../../store/scratch.ts';
import { comparingSources } from '../../sources/compare.ts';
import { parseYamlFile } from '../../util/yaml.ts';
import { inReleaseOrder } from '../../store/releases.ts';

/** The folder of a commit in which the project stands. */
interface Origin {
  root: string;
  commit: string;
  prefix: string;
}

/** The entries of a folder that is named from the project, by their paths from the repository's top. */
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
  // A suite's list that is installed or generated is in no commit, so today's stands in.
  for (const list of suiteFiles) {
    const [here, there] = [resolve(origin.root, list), resolve(folder, list)];
    if (there.startsWith(top + sep) && existsSync(here) && !existsSync(there))
      cpSync(here, there, { dereference: true });
  }
  return loadProject(folder);
}

/** Each target's newest run and those that tie or count with it, by their paths from the results folder. */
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
    // Only a last run that is marked as a release can be a backport, which is not current.
    const isMarked = !wanted.get(target)?.release && linksOf(ids.slice(-1))[0]?.release;
    const links = isMarked ? linksOf(ids) : [];
    const ordered = inReleaseOrder([...ids.entries()], ([index]) => links[index]?.release);
    const newest = runTime(ordered.at(-1)?.[1] ?? '');
    const tied = ids.filter((id) => runTime(id) === newest);
    const parts = linksOf(tied).flatMap((run) => Object.values(partsOf(run, () => ids, linksOf)).flat());
    const current = [...tied, ...parts];
    return runs
      .filter((run) => current.includes(run.path))
      .map((run) => ({ ...run, path: `${target}/${run.path}` }));
  });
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
    return await judgeBase(
      { ...inPlace, dirs: { ...inPlace.dirs, results } },
      { project, report: head },
      {
        runPaths: runs.map(({ path }) => path),
        unpackRuns() {
          mkdirSync(results);
          for (const run of runs) unpack(root, listFiles(root, run.object), join(results, run.path));
        },
        compareSources: comparingSources(inPlace, commit),
      },
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The scratch folder is about to go, and means nothing to the user.
    const inCommit = (file: string) => file.replace(/^.*\.verdicts[/\\]base-\w+[/\\]/, '');
    const short = commit.slice(0, 12);
    throw new InputError(
      error.problems.map((problem) => ({ ...problem, file: `${short}:${inCommit(problem.file ?? '')}` })),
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
