import { relative, sep } from 'node:path';

/** A path as users are shown it and as git names it: from `root`, with forward slashes. */
export function pathFrom(root: string, path: string): string {
  return relative(root, path).split(sep).join('/');
}

/** Whether one such path is another, or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
