import { closeSync, copyFileSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SiteFile } from '../site/types.ts';

/** Sites often have these of their own, so keeping theirs needs no warning. */
const commonFiles = /^(?:llms\.txt|llms-full\.txt|favicon\.svg|sitemap-\w+\.xml)$/;

function writeParts(path: string, parts: Iterable<string>): void {
  const descriptor = openSync(path, 'w');
  try {
    for (const part of parts) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a file unless the site has its own of that name, and says whether it did. */
export function writeNew(folder: string, file: SiteFile): boolean {
  const path = join(folder, file.path);
  if (existsSync(path)) {
    if (!commonFiles.test(file.path)) console.warn(`The site has its own ${file.path}, which is kept.`);
    return false;
  }
  mkdirSync(dirname(path), { recursive: true });
  if ('copyOf' in file) copyFileSync(file.copyOf, path);
  else writeParts(path, file.parts?.() ?? [file.text()]);
  return true;
}
