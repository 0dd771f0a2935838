import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of one of this package's files, in source or compiled. */
export function ownFile(path: string): string {
  return fileURLToPath(new URL(path.replace(/\.ts$/, extname(import.meta.url)), import.meta.url));
}
