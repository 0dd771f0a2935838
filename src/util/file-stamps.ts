import { statSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { sha256 } from './names.ts';

export const filesUnder = (folder: string): string[] =>
  globSync('**', { cwd: folder, dot: true, absolute: true }).sort();

/** A digest that changes when one of the files does, without reading them. No program can set a file's `ctime`. */
export function stampOf(paths: string[]): string {
  const stamps = paths.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return [path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs];
  });
  return sha256(JSON.stringify(stamps));
}
