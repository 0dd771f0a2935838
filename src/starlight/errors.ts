import { stripVTControlCharacters } from 'node:util';
import { InputError, type Problem } from '../util/problem.ts';
import { pathFrom } from '../util/paths.ts';

interface BuildError extends Error {
  problems?: Problem[];
  errors?: BuildError[];
  hint?: string;
  loc?: { file?: string; line?: number; column?: number };
  id?: string;
  type?: string;
}

function problemsIn(error: BuildError, root: string): Problem[] {
  // The plugin may be another installation than the command, with an `InputError` class of its own.
  if (error.problems) return error.problems;
  if (error.errors) return error.errors.flatMap((inner) => problemsIn(inner, root));
  const file = error.loc?.file ?? error.id;
  if (!file && !error.type?.startsWith('Astro')) return [];
  return [
    {
      file: file && pathFrom(root, file),
      line: error.loc?.line || undefined,
      // The bundler's drawing shows compiled code, not the user's.
      message: stripVTControlCharacters(error.message).replace(/\s*╭.*/s, ''),
      hint: error.hint,
    },
  ];
}

/** What Astro rejects in a user's files is bad input, like any other. */
export function rethrowAsInput(root: string): (error: Error) => never {
  return (error) => {
    const problems = problemsIn(error, root);
    throw problems.length > 0 ? new InputError(problems) : error;
  };
}
