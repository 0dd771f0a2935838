import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { oneLine } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import { decodeText } from '../../util/text.ts';

/** Just under the longest string that Node can hold. */
export const mostBytes = 500 * 1024 * 1024;

interface Origin {
  file: string;
  hint: string;
}

export function tooLarge(file: string): InputError {
  return new InputError({
    file,
    message: `is larger than ${mostBytes / 1024 / 1024} MiB, the most that is read`,
  });
}

export function readDataFile(path: string): Uint8Array {
  const stats = statSync(path);
  if (stats.size > mostBytes) throw tooLarge(path);
  return readFileSync(path);
}

/** Checks data that Verdicts once wrote, and that anybody may have changed since. */
export function checkData<Data>(schema: z.ZodType<Data>, data: unknown, { file, hint }: Origin): Data {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const shown = result.error.issues.slice(0, 5);
  throw new InputError(
    shown.map((issue) => ({
      file,
      message: oneLine(`${issue.path.join('.') || 'the whole file'}: ${issue.message}`, 300),
      hint: issue === shown.at(-1) ? hint : undefined,
    })),
  );
}

export function parseData<Data>(schema: z.ZodType<Data>, bytes: Uint8Array, origin: Origin): Data {
  let data: unknown;
  try {
    data = JSON.parse(decodeText(bytes));
  } catch (error) {
    throw new InputError({ ...origin, message: `is not JSON: ${oneLine((error as Error).message, 200)}` });
  }
  return checkData(schema, data, origin);
}
