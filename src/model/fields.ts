import ms from 'ms';
import { z } from 'zod';
import { isWebUrl } from '../util/url.ts';

/** Text that users type. YAML reads `404` or `true` as another type, and they mean the text. */
export const text = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string().min(1, 'must not be empty'),
);

/** One value or a list of them, read as a list. */
export function oneOrMany<Item extends z.ZodType>(item: Item) {
  return z
    .union([z.array(item).min(1, 'must not be an empty list'), item])
    .transform((value) => (Array.isArray(value) ? value : [value]) as z.output<Item>[]);
}

/** The id of a target, subject or claim. */
export const identifier = text.pipe(
  z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u, 'takes letters, digits, ".", "_" and "-"'),
);

/** An id that names one result. A star that is really part of it is written `\*`. */
export const exactId = text
  .refine((id) => !/(?<!\\)\*/.test(id), 'takes an exact id, with no wildcard (a real star is written \\*)')
  .transform((id) => id.replaceAll('\\*', '*'));

export const commitHash = /^[0-9a-f]{7,64}$/;

export const webUrl = z
  .string()
  .trim()
  .overwrite((url) => url.replaceAll(' ', '%20'))
  .refine(isWebUrl, 'must be an http or https URL')
  .meta({ format: 'uri' });

const needsUnit = 'must be a length of time with its unit, such as 30s, 10m or 14d';

/** A length of time, read as milliseconds. */
export const duration = z
  .string(needsUnit)
  .refine((value) => /[a-z]$/i.test(value) && ms(value as ms.StringValue) > 0, needsUnit)
  .transform((value) => ms(value as ms.StringValue));
