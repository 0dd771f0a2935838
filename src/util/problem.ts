import { closest, distance } from 'fastest-levenshtein';

/** A position in a user's file. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
}

export interface Problem extends Partial<Place> {
  message: string;
  /** What to do about it. */
  hint?: string;
}

export function formatProblem({ file, line, column, message, hint }: Problem): string {
  const place = [file, line, line && column].filter(Boolean).join(':');
  return `${place ? `${place}: ` : ''}${message}${hint ? `\n  ${hint}` : ''}`;
}

/** Bad input or usage. Commands print its problems without a stack trace, and exit 2. */
export class InputError extends Error {
  override name = 'InputError';
  readonly problems: Problem[];

  constructor(problems: Problem | Problem[]) {
    const all = [problems].flat();
    super(all.map(formatProblem).join('\n'));
    this.problems = all;
  }
}

export function throwIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new InputError(problems);
}

/** The problems of an `InputError`. Any other error is thrown again. */
export function problemsIn(error: unknown): Problem[] {
  if (error instanceof InputError) return error.problems;
  throw error;
}

/** Runs one step of many, adding its problems to the list so that all are reported at once. */
export async function collecting<Result>(
  problems: Problem[],
  step: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await step();
  } catch (error) {
    for (const problem of problemsIn(error)) problems.push(problem);
    return undefined;
  }
}

/** A hint that names the nearest valid word, or lists the few that there are when none is near. */
export function suggest(word: string, valid: readonly string[]): string | undefined {
  if (valid.length === 0) return undefined;
  const nearest = closest(word, valid as string[]);
  const isNear = distance(word, nearest) <= Math.max(2, word.length / 2);
  return isNear || valid.length > 12 ? `Did you mean "${nearest}"?` : `Expected one of: ${valid.join(', ')}.`;
}
