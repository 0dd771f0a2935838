import { formatProblem, InputError, type Problem } from '../util/problem.ts';
import { printable } from '../util/printable.ts';

const notWritable = 'Check the permissions of that path and of the folders above it.';

const systemErrors: Record<string, [cause: string, hint: string]> = {
  ENOSPC: ['the disk is full', 'Free some space, then try again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space, then try again.'],
  EFBIG: ['the file is larger than this system allows', 'Raise the limit on file size, then try again.'],
  EROFS: ['the file system is read-only', 'Work in a folder that can be written.'],
  EACCES: ['permission denied', notWritable],
  EPERM: ['the operation is not permitted', notWritable],
  ENOENT: ['no such file or folder', 'Check the path.'],
  EISDIR: ['this is a folder, and a file is needed', 'Check the path.'],
  ENOTDIR: ['a file stands where a folder is needed', 'Check the path.'],
  EEXIST: ['a file stands where a folder is needed', 'Move it, or choose another path.'],
};

/** The problems behind an error that the user can fix, or undefined for a bug in Verdicts. */
function problemsOf(error: unknown): Problem[] | undefined {
  if (error instanceof InputError) return error.problems;
  const { code = '', path } = error as NodeJS.ErrnoException;
  const known = systemErrors[code];
  return known && [{ file: path, message: known[0], hint: known[1] }];
}

export function reportError(error: unknown): void {
  const problems = problemsOf(error);
  if (problems) console.error(problems.map((problem) => printable(formatProblem(problem))).join('\n'));
  else console.error('Verdicts hit a fault of its own:', error);
  // 1 is kept for a red gate or a regression.
  process.exitCode = problems ? 2 : 70;
}
