import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { printable } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import { decodeText } from '../../util/text.ts';

export const maxFileBytes = 400 * 2 ** 20;
export const maxMessageLength = 2000;
export const maxDepth = 100;

/** A path as messages show it: relative, if it is inside the current folder. */
export function shownPath(path: string): string {
  const inside = relative('.', path);
  return inside.startsWith('..') || isAbsolute(inside) ? path : inside || '.';
}

/** Each named file, and the files in named folders whose names are `wanted`: absolute, and each once. */
export function findFiles(paths: string[], wanted: (name: string) => boolean): string[] {
  const found = new Set<string>();
  const walked = new Set<string>();
  function walk(folder: string) {
    // A link may lead back to where it is.
    const real = realpathSync.native(folder);
    if (walked.has(real)) return;
    walked.add(real);
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )) {
      // macOS leaves a `._` file beside each file that it archives.
      if (/^(?:node_modules|\.git|\._.*)$/.test(entry.name)) continue;
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
      if (kind?.isDirectory()) walk(path);
      else if (kind?.isFile() && wanted(entry.name)) found.add(path);
    }
  }
  for (const path of paths) {
    if (statSync(path).isDirectory()) walk(resolve(path));
    else found.add(resolve(path));
  }
  return [...found];
}

export function readBytes(path: string): Buffer {
  const { size } = statSync(path);
  if (size <= maxFileBytes) return readFileSync(path);
  throw new InputError({
    file: shownPath(path),
    message: `the file has ${Math.ceil(size / 2 ** 20)} MB, and the limit is ${maxFileBytes / 2 ** 20} MB`,
    hint: 'Split the report, or leave captured output out of it.',
  });
}

/** Whether `decodeText` has to replace some of these bytes. */
export function isUndecodable(bytes: Buffer): boolean {
  return !isUtf8(bytes) && !getBOMEncoding(bytes)?.startsWith('utf-16');
}

/** A result file's text. An empty or oversized file is an error. */
export function readText(path: string, bytes = readBytes(path)): string {
  const text = decodeText(bytes);
  if (/\S/.test(text)) return text;
  throw new InputError({
    file: shownPath(path),
    line: 1,
    message: 'the file is empty',
    hint: 'Find why the runner wrote nothing into it.',
  });
}

/** A message as it is stored: printable, and of bounded length. Undefined when it says nothing. */
export function clip(message: string | undefined, maxLength = maxMessageLength): string | undefined {
  const text = message?.trim();
  if (!text) return undefined;
  let kept = text;
  if (text.length > maxLength) {
    // Cut between words: half a secret would get past redaction.
    let end = maxLength;
    while (end > 0 && !/[\s"',;<>(){}]/.test(text.charAt(end))) end--;
    kept = `${text.slice(0, end).trimEnd()} … [cut from ${text.length} characters]`.trimStart();
  }
  return detached(printable(kept)) || undefined;
}

/** A copy of a piece of a file's text. The piece itself would keep all of that text in memory. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
