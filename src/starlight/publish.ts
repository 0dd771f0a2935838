import * as fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../model/project.ts';
import { scratchFolder } from '../store/scratch.ts';
import { sha256 } from '../util/names.ts';
import { isWithin, pathFrom } from '../util/paths.ts';
import { InputError } from '../util/problem.ts';

/** Lists the files that the last build made, which are the only ones that the next may delete. */
const manifest = '.verdicts-site';

function filesIn(folder: string): string[] {
  return globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false }).sort();
}

/** The files in `out` that a build made. Refuses a folder that is someone else's. */
export function previousBuild(project: Project, out: string, isAstroOutput: boolean): string[] {
  const { root, dirs } = project;
  const file = pathFrom(root, out) || '.';
  const hint = 'Choose another folder with `--out`, or with `dirs.out` in verdicts.yaml.';
  const holds = (folder: string, path: string) =>
    isWithin(path.replaceAll(sep, '/'), folder.replaceAll(sep, '/'));
  const inputs = [dirs.content, dirs.results, dirs.public];
  if (holds(out, root) || inputs.some((input) => holds(input, out) || holds(out, input))) {
    throw new InputError({
      file,
      message: 'cannot hold the site, since it overlaps what the site is built from',
      hint,
    });
  }
  recover(project, followLink(out));
  if (fs.existsSync(join(out, manifest))) {
    const made = new Set(fs.readFileSync(join(out, manifest), 'utf8').split(/\r?\n/));
    return filesIn(out).filter((path) => made.has(path));
  }
  // Dot-files, such as those of a git work tree, stay where they are.
  if (!fs.existsSync(out) || fs.readdirSync(out).every((name) => name.startsWith('.'))) return [];
  if (isAstroOutput && fs.existsSync(join(out, '_astro')))
    return filesIn(out).filter((path) => !path.startsWith('.'));
  throw new InputError({
    file,
    message: 'holds files that `verdicts build` did not make, so it is left alone',
    hint,
  });
}

/** The folder behind a symbolic link, which may be missing. The folder is replaced, and the link stays. */
function followLink(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLink(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

/** Holds the next site and the last one while they change places. A rename cannot cross file systems. */
function swapFolder(project: Project, out: string): string {
  const { scratch } = project.dirs;
  const parent = dirname(out);
  return fs.statSync(parent).dev === fs.statSync(scratchFolder(project)).dev
    ? join(scratch, `swap-${sha256(out).slice(0, 12)}`)
    : join(parent, `.${basename(out)}.verdicts-swap`);
}

/** Puts the last site back if a build stopped between its two renames. */
function recover(project: Project, out: string): void {
  if (fs.existsSync(out) || !fs.existsSync(dirname(out))) return;
  const last = join(swapFolder(project, out), 'last');
  if (fs.existsSync(last)) fs.renameSync(last, out);
}

function move(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    fs.cpSync(from, to, { recursive: true });
  }
}

/** Removes the folders of `paths` that are now empty. */
function removeEmptyFolders(root: string, paths: string[]): void {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
      folders.add(join(root, folder));
  }
  for (const folder of [...folders].sort().reverse()) {
    if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

function writeManifest(folder: string, paths: string[]): void {
  fs.writeFileSync(join(folder, manifest), `${paths.join('\n')}\n`);
}

/** Copies what the user keeps in `out`, such as a CNAME or a `.git` folder, into the next site. */
function carryOver(out: string, next: string, previous: string[]): void {
  const made = new Set(previous.map((path) => join(out, path)));
  fs.cpSync(out, next, {
    recursive: true,
    force: false,
    preserveTimestamps: true,
    verbatimSymlinks: true,
    filter: (path) => !made.has(path),
  });
  fs.chmodSync(next, fs.statSync(out).mode);
  removeEmptyFolders(next, previous);
}

/** For a folder that cannot be renamed. The old files all go first, so that it never holds some of each site. */
function replaceInPlace(next: string, out: string, previous: string[], files: string[]): void {
  const staged = join(out, '.verdicts-incoming');
  try {
    fs.rmSync(staged, { recursive: true, force: true });
    // Whatever needs disk space comes first.
    move(next, staged);
    writeManifest(staged, [...previous, ...files]);
    fs.renameSync(join(staged, manifest), join(out, manifest));
    for (const path of previous) fs.rmSync(join(out, path));
    removeEmptyFolders(out, previous);
    for (const path of files) move(join(staged, path), join(out, path));
    writeManifest(out, files);
  } finally {
    fs.rmSync(staged, { recursive: true, force: true });
  }
}

/** What a mount point, a folder in use on Windows, or one whose parent is not ours gives on a rename. */
const cannotRename = new Set(['EBUSY', 'EXDEV', 'EPERM', 'EACCES', 'EROFS']);

/**
 * Replaces the `previous` files in `out` with the finished build in `built`, and returns the new ones.
 * The two sites change places whole, so a build that is killed never leaves a mix of them.
 */
export function publish(project: Project, built: string, path: string, previous: string[]): string[] {
  const out = followLink(path);
  const files = filesIn(built);
  writeManifest(built, files);
  fs.mkdirSync(out, { recursive: true });
  const swap = swapFolder(project, out);
  const next = join(swap, 'next');
  try {
    fs.rmSync(swap, { recursive: true, force: true });
    move(built, next);
    carryOver(out, next, previous);
    fs.renameSync(out, join(swap, 'last'));
    fs.renameSync(next, out);
  } catch (error) {
    recover(project, out);
    if (!cannotRename.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    replaceInPlace(fs.existsSync(built) ? built : next, out, previous, files);
  } finally {
    if (fs.existsSync(out)) fs.rmSync(swap, { recursive: true, force: true });
  }
  return files;
}
