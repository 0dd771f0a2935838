import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { isWithin, pathFrom } from '../util/paths.ts';

/** Lists the files that the last build made, which are the only ones that the next may delete. */
const manifest = '.verdicts-site';
const incoming = '.verdicts-incoming';

function filesIn(folder: string): string[] {
  return globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false }).sort();
}

/** The files in `out` that a build made. Refuses a folder that is someone else's. */
export function previousBuild({ root, dirs }: Project, out: string, isAstroOutput: boolean): string[] {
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
  if (existsSync(join(out, manifest))) {
    const made = new Set(readFileSync(join(out, manifest), 'utf8').split(/\r?\n/));
    return filesIn(out).filter((path) => made.has(path));
  }
  // Dot-files, such as those of a git work tree, stay where they are.
  if (!existsSync(out) || readdirSync(out).every((name) => name.startsWith('.'))) return [];
  if (isAstroOutput && existsSync(join(out, '_astro')))
    return filesIn(out).filter((path) => !path.startsWith('.'));
  throw new InputError({
    file,
    message: 'holds files that `verdicts build` did not make, so it is left alone',
    hint,
  });
}

function moveFolder(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    cpSync(from, to, { recursive: true });
  }
}

function removeWithEmptyFolders(out: string, paths: string[]): void {
  const folders = new Set<string>();
  for (const path of paths) {
    rmSync(join(out, path), { force: true });
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) folders.add(join(out, folder));
  }
  for (const folder of [...folders].sort().reverse()) {
    if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

/** Replaces the `previous` files in `out` with the finished build in `built`, and returns the new ones. */
export function publish(built: string, out: string, previous: string[]): string[] {
  const files = filesIn(built);
  const staged = join(out, incoming);
  const record = (paths: string[]) => writeFileSync(join(out, manifest), `${paths.join('\n')}\n`);
  mkdirSync(out, { recursive: true });
  try {
    // Whatever needs disk space comes first. After it there are only renames.
    moveFolder(built, staged);
    record([...previous, ...files]);
    const kept = new Set(files);
    removeWithEmptyFolders(
      out,
      previous.filter((path) => !kept.has(path)),
    );
    for (const path of files) {
      mkdirSync(dirname(join(out, path)), { recursive: true });
      renameSync(join(staged, path), join(out, path));
    }
    record(files);
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
  return files;
}
