import { existsSync, mkdirSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { SiteFile } from '../site/types.ts';

/** Sites often have these of their own, so keeping theirs needs no warning. */
const commonFiles = /^(?:llms\.txt|llms-full\.txt|favicon\.svg|sitemap-\w+\.xml)$/;

/** Enough to keep the disk busy, and few enough to hold in memory. */
const writesAtOnce = 16;

/** Starts to write a file unless the site has its own of that name, and says whether it did. */
export type WriteNew = (file: SiteFile) => Promise<boolean>;

/** Runs `make`, whose files are written in the background while it makes the next ones, and waits for them all. */
export async function writingInto(
  folder: string,
  make: (writeNew: WriteNew) => Promise<void>,
): Promise<void> {
  const writes: Promise<void>[] = [];
  const started = new Set<string>();

  async function writeNew(file: SiteFile): Promise<boolean> {
    const path = join(folder, file.path);
    if (started.has(path) || existsSync(path)) {
      if (!commonFiles.test(file.path)) console.warn(`The site has its own ${file.path}, which is kept.`);
      return false;
    }
    started.add(path);
    mkdirSync(dirname(path), { recursive: true });
    const write =
      'copyOf' in file ? copyFile(file.copyOf, path) : writeFile(path, file.parts?.() ?? file.text());
    // Its error is thrown where it is awaited.
    write.catch(() => {});
    writes.push(write);
    if (writes.length > writesAtOnce) await writes.shift();
    // Rendering never waits, so without this neither the writes nor the search index would advance.
    await setImmediate();
    return true;
  }

  try {
    await make(writeNew);
    await Promise.all(writes);
  } finally {
    // After an error the folder is deleted, and nothing may still be writing to it.
    await Promise.allSettled(writes);
  }
}
