import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isProject } from '../../config/yaml-path.ts';
import { diffReports } from '../../judge/diff.ts';
import type { Changes } from '../../model/changes.ts';
import { InputError, problemsIn } from '../../util/problem.ts';
import type { Project } from '../../model/project.ts';
import type { Report } from '../../model/report.ts';
import { targetFolder } from '../../store/read.ts';
import { reportAtCommit } from './base-git.ts';
import { commitNamed, git, isShallow } from '../../util/git.ts';
import { loadProject } from '../../config/load.ts';
import { isUrl, loadPublished, shownSource, statusFileIn } from '../../store/published/source.ts';
import { loadReport, releasesOf } from '../report.ts';
import { isSameRelease, releaseName } from '../../model/release.ts';
import { refersTo } from '../../model/target.ts';
import { targetRuns } from '../../store/releases.ts';

const choices =
  'A base is a tested release, a git ref, a project’s folder, a built site, or the path or URL of a status.json.';

/** The command that brings a ref into a clone that lacks it. */
function fetchHint(root: string, ref: string): string {
  if (/[~^]/.test(ref))
    return isShallow(root) ? 'This clone is shallow. Run `git fetch --unshallow`.' : choices;
  if (commitNamed(root, `refs/remotes/origin/${ref}`)) return `Did you mean "origin/${ref}"?`;
  const branch = /^origin\/(.+)/.exec(ref)?.[1];
  const refspec = branch
    ? `${branch}:refs/remotes/${ref}`
    : /^[0-9a-f]{40,}$/.test(ref)
      ? ref
      : `${ref}:${ref}`;
  return isShallow(root)
    ? `This clone is shallow. Run \`git fetch --depth=1 origin ${refspec}\`.`
    : `Check the name, or run \`git fetch origin ${refspec}\`.`;
}

function notFound(root: string, base: string): InputError {
  const mayBeRef = git(root, ['rev-parse', '--git-dir']) !== undefined && !/^[./-]|\.json$|\s/.test(base);
  const message = `the base "${base}" is no ${mayBeRef ? 'git ref that this clone has, and no ' : ''}file or folder`;
  return new InputError({ message, hint: mayBeRef ? fetchHint(root, base) : choices });
}

async function otherProject(folder: string, base: string): Promise<Report> {
  try {
    return await loadReport(await loadProject(folder));
  } catch (error) {
    throw new InputError(
      problemsIn(error).map((each) => ({ ...each, message: `in the base "${base}": ${each.message}` })),
    );
  }
}

/** A folder of runs has no claims or baseline of its own, so it is judged by the project's. */
function bareResults(project: Project, folder: string, base: string): Promise<Report> | undefined {
  const holdsRuns = (results: string) =>
    project.targets.some(({ id }) => existsSync(targetFolder(results, id)));
  const results = [folder, join(folder, project.config.dirs.results)].find(holdsRuns);
  if (results)
    return loadReport({ ...project, dirs: { ...project.dirs, results } }, { ignoreStaleness: true });
  if (readdirSync(folder).every((name) => name.startsWith('.'))) return undefined;
  const message = `the base "${base}" holds no verdicts.yaml, no status.json and no runs of these targets`;
  throw new InputError({ message, hint: choices });
}

/** The folder of each target's run of a release. `base` is `12.0.0`, or `marked@12.0.0` for one subject. */
async function runsOfRelease({ dirs, targets }: Project, head: Report, base: string) {
  const at = base.lastIndexOf('@');
  const [owner, wanted] = [base.slice(0, Math.max(at, 0)), base.slice(at + 1)];
  const runs = new Map<string, string>();
  if (!releaseName.safeParse(wanted).success) return runs;
  for (const { id, subject, supersededBy } of head.targets) {
    const target = targets.find((each) => each.id === id);
    if (!target || (owner && owner !== subject.id && !refersTo(owner, id))) continue;
    const releases = await releasesOf(target, targetRuns(dirs.results, target));
    const found = releases.find(({ release }) => isSameRelease(release, wanted))?.read();
    const run = found?.lastComplete ?? found?.last;
    if (run) runs.set(supersededBy ?? id, join(targetFolder(dirs.results, id), run.id));
  }
  return runs;
}

async function loadBase(project: Project, head: Report, base: string): Promise<Report | undefined> {
  if (isUrl(base)) return loadPublished(base);
  const runs = await runsOfRelease(project, head, base);
  if (runs.size > 0) return loadReport(project, { runs, ignoreStaleness: true, ignoreReleases: true });
  const path = resolve(project.root, base);
  const stats = base ? statSync(path, { throwIfNoEntry: false }) : undefined;
  // As in git itself, a ref wins over a path of the same name, and `./name` is always the path.
  const commit = commitNamed(project.root, base);
  if (commit) return reportAtCommit(project, head, commit, base);
  if (!stats) throw notFound(project.root, base);
  if (isProject(path)) return otherProject(path, base);
  return stats.isDirectory() && !statusFileIn(path) ? bareResults(project, path, base) : loadPublished(path);
}

/** What changed between a base, as the user named it, and the project's Report. */
export async function loadChanges(project: Project, report: Report, base: string): Promise<Changes> {
  const label = shownSource(base);
  return diffReports(await loadBase(project, report, base), report, label);
}
