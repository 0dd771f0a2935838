import { createRequire } from 'node:module';
import type { z } from 'zod';
import { oneLine } from '../../util/printable.ts';
import { InputError, type Problem } from '../../util/problem.ts';
import { valueAt } from '../../util/value-at.ts';
import { maxDepth, readText, shownPath } from './files.ts';

export const maxProblems = 10;

export interface JsonFile {
  /** As messages show it. */
  file: string;
  text: string;
  value: unknown;
}

// Only a bad file needs a parser that knows positions.
const loadJsonc = () => createRequire(import.meta.url)('jsonc-parser') as typeof import('jsonc-parser');

function isTooDeep(value: unknown, levelsLeft: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1));
}

/** Throws for the first syntax error, or the first value that is nested too deep. */
function refuse(file: string, text: string): never {
  const { visit, printParseErrorCode } = loadJsonc();
  let depth = 0;
  function fail(message: string, hint: string, line = 0, column = 0): never {
    throw new InputError({ file, line: line + 1, column: column + 1, message, hint });
  }
  function enter(_offset: number, _length: number, line: number, column: number) {
    if (++depth > maxDepth)
      fail(`nested more than ${maxDepth} levels deep`, 'Check that this is a report.', line, column);
  }
  const leave = () => void depth--;
  const hint = 'Check that this is the report, and that the runner finished writing it.';
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onError(code, offset, length, line, column) {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        const isCutOff = depth > 0 && offset + length >= text.trimEnd().length;
        fail(`not valid JSON: ${isCutOff ? 'the file is cut off' : cause}`, hint, line, column);
      },
    },
    { disallowComments: true },
  );
  fail('not valid JSON', hint);
}

export function parseJson(text: string, file: string): JsonFile {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    refuse(file, text);
  }
  return isTooDeep(value, maxDepth) ? refuse(file, text) : { file, text, value };
}

export function readJson(path: string): JsonFile {
  return parseJson(readText(path), shownPath(path));
}

/** A problem at the line of the value at `path`, or of the nearest value around it. */
export function problemAt(
  json: JsonFile,
  path: readonly PropertyKey[],
  message: string,
  hint?: string,
): Problem {
  const place = { line: 1, column: 1 };
  const done = new Error('The rest of the file need not be read');
  let depth = -1;
  function note(
    _offset: number,
    _length: number,
    line: number,
    column: number,
    pathOf: () => (string | number)[],
  ) {
    const here = pathOf();
    const shared = here.findIndex((key, index) => String(key) !== String(path[index]));
    if (shared !== -1 && shared < depth) throw done;
    if (shared !== -1) return;
    depth = here.length;
    Object.assign(place, { line: line + 1, column: column + 1 });
  }
  try {
    loadJsonc().visit(json.text, {
      onObjectBegin: note,
      onArrayBegin: note,
      onLiteralValue: (_value, ...rest) => note(...rest),
    });
  } catch (error) {
    if (error !== done) throw error;
  }
  return { file: json.file, ...place, message, hint };
}

/** The file's value if it fits the schema. `expected` names the format: "a CTRF report". */
export function withShape<Schema extends z.ZodType>(
  json: JsonFile,
  schema: Schema,
  expected: string,
): z.output<Schema> {
  const result = schema.safeParse(json.value);
  if (result.success) return result.data;
  const { issues } = result.error;
  const problems = issues.slice(0, maxProblems).map(({ path, message }) => {
    const value = valueAt(json.value, path);
    const name = path.length > 0 ? path.join('.') : 'the top level';
    const found = value === undefined ? 'is missing' : `is ${quoted(value)}`;
    return problemAt(
      json,
      path,
      `not ${expected}: ${name} ${found}`,
      value === undefined ? undefined : message,
    );
  });
  if (issues.length > maxProblems) {
    problems.push({ file: json.file, message: `and ${issues.length - maxProblems} more problems` });
  }
  throw new InputError(problems);
}

function quoted(value: unknown): string {
  if (typeof value !== 'object' || value === null) return oneLine(JSON.stringify(value), 80);
  return Array.isArray(value) ? 'a list' : 'an object';
}
