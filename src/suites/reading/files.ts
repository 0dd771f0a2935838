import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, realpathSync, statSync, existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { printable } from '../../util/printable.ts';
import { InputError, throwIfAny, type Problem } from '../../util/problem.ts';
import { decodeText } from '../../util/text.ts';

const maxFileBytes = 400 * 2 ** 20;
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
    // A symbolic link may form a cycle.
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

/** A copy of a substring. V8 would otherwise keep the whole file's text in memory for it. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** The files and folders that arguments name. A glob is expanded here, since not every shell does it. */
export async function expandPaths(patterns: string[]): Promise<string[]> {
  const problems: Problem[] = [];
  const found: string[][] = [];
  for (const pattern of patterns) {
    if (existsSync(pattern)) {
      found.push([pattern]);
      continue;
    }
    const { glob, isDynamicPattern } = await import('tinyglobby');
    const slashed = process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern;
    const ignore = slashed.includes('node_modules') ? [] : ['**/node_modules/**'];
    const options = { onlyFiles: false, expandDirectories: false, absolute: true, ignore };
    const isGlob = isDynamicPattern(slashed);
    const matches = isGlob ? await glob(slashed, options) : [];
    const message = isGlob ? 'nothing matches this pattern' : 'no such file or folder';
    if (matches.length === 0)
      problems.push({
        file: pattern,
        message,
        hint: 'Check the path, and that the runner wrote its report.',
      });
    found.push(matches.sort());
  }
  throwIfAny(problems);
  return found.flat();
}
