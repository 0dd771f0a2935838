import { appendFileSync, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filesOf } from './mirrors.ts';
import type { Site } from './site.ts';

const commonFiles = new Set(['llms.txt', 'llms-full.txt', 'favicon.svg']);

/** Writes straight to the output, since a route for each file would cost a request through Astro. */
export function writeSiteFiles(folder: string, site: Site): void {
  for (const file of filesOf(site)) {
    const path = join(folder, file.path);
    if (existsSync(path)) {
      if (!commonFiles.has(file.path)) console.warn(`The site has its own ${file.path}, which is kept.`);
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    if ('copyOf' in file) copyFileSync(file.copyOf, path);
    else for (const part of file.parts?.() ?? [file.text()]) appendFileSync(path, part);
  }
}
