import {
  chmodSync,
  chownSync,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project } from '../model/project.ts';
import { scratchFolder } from './scratch.ts';

function replaceFrom(folder: string, file: string, text: string): void {
  const draft = join(folder, `.${basename(file)}.${crypto.randomUUID()}`);
  try {
    writeFileSync(draft, text, { flush: true });
    const old = statSync(file, { throwIfNoEntry: false });
    if (old) chmodSync(draft, old.mode);
    // Root, as in a container, must not take the file from its owner.
    if (old && process.getuid?.() === 0 && old.uid !== statSync(draft).uid)
      chownSync(draft, old.uid, old.gid);
    renameSync(draft, file);
  } catch (error) {
    // The draft's name means nothing to the user.
    throw Object.assign(error as Error, { path: file });
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Replaces a user's file, whole or not at all. The draft is written in the git-ignored scratch folder, so that a
 * killed command leaves nothing among the user's files. (write-file-atomic takes a short write for a whole one.)
 */
export function replaceFile(project: Pick<Project, 'dirs'>, path: string, text: string): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  try {
    replaceFrom(scratchFolder(project), file, text);
  } catch (error) {
    // A file cannot be renamed onto another disk.
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    replaceFrom(dirname(file), file, text);
  }
}
