import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runFolderName } from '../../store/digest.ts';
import { gitRecords, readBlobs } from '../../util/git.ts';

/** A file or folder in git, by its path from the tree that was listed. */
export interface TreeEntry {
  path: string;
  object: string;
  type: string;
}

/** Lists a commit or tree. Empty where there is none. */
export function listTree(cwd: string, tree: string, { recursive = false } = {}): TreeEntry[] {
  const args = ['ls-tree', '--full-tree', '-z', ...(recursive ? ['-r'] : []), '--end-of-options', tree];
  return (gitRecords(cwd, args) ?? []).flatMap((record) => {
    const [, type = '', object = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(record) ?? [];
    // Git stores any name, and only its own checkout refuses one that climbs out.
    return path.split(/[/\\]/).includes('..') ? [] : { path, object, type };
  });
}

/** Writes files from git below a folder, as they are stored. */
export function unpack(cwd: string, files: TreeEntry[], folder: string): void {
  const blobs = files.filter(({ type }) => type === 'blob');
  const contents = readBlobs(
    cwd,
    blobs.map(({ object }) => object),
  );
  for (const [index, { path }] of blobs.entries()) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents[index] ?? '');
  }
}

/** Whether a path from the results folder is a file of a run. */
export function isRunFile(path: string): boolean {
  const [target = '', run = '', file] = path.split('/');
  return !target.startsWith('.') && runFolderName.test(run) && file !== undefined;
}
