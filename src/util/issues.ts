import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { oneLine } from './printable.ts';
import { suggest } from './problem.ts';
import { valueAt } from './value-at.ts';

export type Path = PropertyKey[];

interface DescribedIssue {
  path: Path;
  message: string;
  hint?: string;
}

const typeWords: Record<string, string> = {
  string: 'text',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  array: 'a list',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

/** Pass to `safeParse`. zod's issues do not say which keys would have been valid, so their message does. */
export const listingValidKeys: z.core.ParseContext<z.core.$ZodIssue> = {
  error: ({ code, inst }) =>
    code === 'unrecognized_keys' ? Object.keys((inst as z.ZodObject).shape).join(' ') : undefined,
};

export function formatPath(path: Path): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

function quote(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (value === null) return 'nothing';
  return typeof value === 'object' ? 'a mapping' : oneLine(JSON.stringify(value), 80);
}

/** Keys that people try, and those that they may have meant. */
const relatedKeys: [RegExp, string][] = [
  [/version/i, 'protocol release suite subject reviewedOn'],
  [/^(?:name|label)$/, 'title id'],
  [/^(?:cmd|run|script|exec)$/, 'command start stdio'],
  [/^(?:type|kind|reporter)$/, 'format class'],
  [/^(?:port|host|endpoint|address|base_?url|href|issue)$/i, 'url site link'],
  [/^(?:environment|variables|vars)$/, 'env'],
  [/dir|folder/i, 'cwd dirs'],
  [/^(?:tests?|cases?|include)$/, 'scenarios scenario'],
  [/^(?:exclude|ignore|skip)$/, 'except baseline allowBlocked'],
  [/^(?:paths?|files|watch)$/, 'sources'],
  [/^(?:os|system)$/, 'platform'],
  [/^(?:why|comment|details?|message)$/, 'reason note description'],
];

function keyHint(key: string, valid: string[]): string {
  const related = relatedKeys.flatMap(([pattern, keys]) => (pattern.test(key) ? keys.split(' ') : []));
  const plain = (word: string) => word.toLowerCase().replace(/[_-]/g, '');
  const misspelt = valid.filter(
    (each) => distance(plain(key), plain(each)) <= Math.min(2, key.length / 3 + 0.7),
  );
  const meant =
    misspelt.length > 0 ? [closest(key, misspelt)] : related.filter((each) => valid.includes(each));
  if (meant.length === 0) return `Expected one of: ${valid.join(', ')}.`;
  return `Did you mean ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(meant.map((each) => `"${each}"`))}?`;
}

/** The branch of a union that the value came closest to. */
function closestBranch(branches: z.core.$ZodIssue[][]): z.core.$ZodIssue[] {
  const cost = (issues: z.core.$ZodIssue[]): number =>
    issues.reduce((sum, issue) => {
      if (issue.path.length > 0) return sum + 1;
      if (issue.code === 'invalid_union') return sum + cost(closestBranch(issue.errors));
      if (issue.code === 'unrecognized_keys') return sum + issue.keys.length;
      return sum + (issue.code === 'invalid_type' ? 1000 : 1);
    }, 0);
  return branches.toSorted((a, b) => cost(a) - cost(b))[0] ?? [];
}

function describe(issue: z.core.$ZodIssue, parent: Path, input: unknown): DescribedIssue[] {
  const path = [...parent, ...issue.path];
  const name = path.length > 0 ? `\`${formatPath(path)}\`` : 'the file';
  const value = valueAt(input, path);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key "${key}"${path.length > 0 ? ` in ${name}` : ''}`,
      hint: keyHint(key, issue.message.split(' ')),
    }));
  }
  if (value === undefined) return [{ path, message: `${name} is required` }];
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    return closestBranch(issue.errors).flatMap((inner) => describe(inner, path, input));
  }
  if (issue.code === 'invalid_key') {
    return [
      { path, message: `the id ${quote(path.at(-1))} is not valid: an id ${issue.issues[0]?.message}` },
    ];
  }
  if (issue.code === 'invalid_value') {
    const hint = suggest(String(value), issue.values.map(String));
    return [{ path, message: `${name} cannot be ${quote(value)}`, hint }];
  }
  if (issue.code === 'invalid_type' && issue.message.startsWith('Invalid input')) {
    const expected = typeWords[issue.expected] ?? issue.expected;
    return [{ path, message: `${name} must be ${expected}, and is ${quote(value)}` }];
  }
  if (issue.code === 'custom' && issue.params?.hint)
    return [{ path, message: `${name} ${issue.message}`, hint: String(issue.params.hint) }];
  // zod's own messages are whole sentences. Ours continue from the key's name, and start in lower case.
  const rule = /^[A-Z]/.test(issue.message) ? `is not valid (${issue.message})` : issue.message;
  return [{ path, message: `${name} ${rule}${typeof value === 'object' ? '' : `: ${quote(value)}`}` }];
}

/** A validation error in users' words, quoting each bad value. */
export function describeIssues(error: z.ZodError, input: unknown): DescribedIssue[] {
  return error.issues.flatMap((issue) => describe(issue, [], input));
}
