import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of one of this package's files, in source or compiled. `path` is relative to `src/`. */
export function ownFile(path: string): string {
  return fileURLToPath(new URL(`../${path.replace(/\.ts$/, extname(import.meta.url))}`, import.meta.url));
}
