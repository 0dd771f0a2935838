import { appendFileSync, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SiteFile } from '../site/types.ts';

/** Sites often have these of their own, so keeping theirs needs no warning. */
const commonFiles = /^(?:llms\.txt|llms-full\.txt|favicon\.svg|sitemap-\w+\.xml)$/;

/** Writes a file unless the site has its own of that name, and says whether it did. */
export function writeNew(folder: string, file: SiteFile): boolean {
  const path = join(folder, file.path);
  if (existsSync(path)) {
    if (!commonFiles.test(file.path)) console.warn(`The site has its own ${file.path}, which is kept.`);
    return false;
  }
  mkdirSync(dirname(path), { recursive: true });
  if ('copyOf' in file) copyFileSync(file.copyOf, path);
  else if (file.parts) for (const part of file.parts()) appendFileSync(path, part);
  else writeFileSync(path, file.text());
  return true;
}
