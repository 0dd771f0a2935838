import { spawnSync } from 'node:child_process';
import { InputError } from './problem.ts';

function run(cwd: string, args: string[], input?: string): Buffer | undefined {
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd,
    input,
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout : undefined;
}

/** What git prints, less the final line feed. Undefined if it fails, as it does outside a repository. */
export function git(cwd: string, args: string[]): string | undefined {
  return run(cwd, args)?.toString().replace(/\n$/, '');
}

/** The records that a git command prints with `-z`. */
export function gitRecords(cwd: string, args: string[]): string[] | undefined {
  return git(cwd, args)?.split('\0').filter(Boolean);
}

/** The contents of blobs, in one call. */
export function readBlobs(cwd: string, objectIds: string[]): Buffer[] {
  if (objectIds.length === 0) return [];
  const output = run(cwd, ['cat-file', '--batch'], `${objectIds.join('\n')}\n`) ?? Buffer.alloc(0);
  let position = 0;
  return objectIds.map((id) => {
    const start = output.indexOf('\n', position) + 1;
    const size = /blob (\d+)\n$/.exec(output.toString('utf8', position, start))?.[1];
    if (size === undefined)
      throw new InputError({ message: `git has no object ${id}`, hint: 'Run `git fetch`.' });
    position = start + Number(size) + 1;
    return output.subarray(start, position - 1);
  });
}
