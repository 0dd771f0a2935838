import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Exit } from '../model/run.ts';
import { git } from '../util/git.ts';
import { InputError } from '../util/problem.ts';
import { shellWord } from '../util/shell-word.ts';

export interface Invocation {
  file: string;
  args: string[];
  /** Variables to add to the environment. */
  env?: Record<string, string>;
}

/** As for a `run` step of GitHub Actions. With `pipefail`, a healthy `curl … | grep -q …` could fail. */
const bashOptions = ['--noprofile', '--norc', '-e'];

/** On Windows this is Git's bash. The `bash.exe` on PATH is often WSL's, which runs commands in Linux. */
function findBash(): string {
  const isWindows = process.platform === 'win32';
  const gitPrograms = isWindows && git('.', ['--exec-path']);
  const candidates = isWindows
    ? [gitPrograms ? join(gitPrograms, '../../../bin/bash.exe') : '']
    : [...(process.env.PATH ?? '').split(delimiter), '/bin'].map((folder) => join('/', folder, 'bash'));
  const found = candidates.find((path) => existsSync(path));
  if (found) return found;
  throw new InputError({
    message: 'commands run in bash on every system, and bash was not found',
    hint: isWindows
      ? 'Install Git for Windows, which includes it, and put `git` on PATH.'
      : 'Install it: on Alpine, `apk add bash`.',
  });
}

/**
 * Makes every line's exit status count. With `-e` alone, bash goes on after a failed `a && b` or `! a`.
 * Bash itself says where a statement ends, so an `if` or a here-document of several lines stays whole.
 */
function checkingEachLine(command: string, bash: string): string {
  const isComplete = (text: string) =>
    spawnSync(bash, ['-n', '-O', 'extglob'], { input: `{ ${text}}` }).status === 0;
  const lines = command.split('\n');
  if (lines.length === 1) return command;
  let script = '__checked() { return $?; }; ';
  let statement = '';
  for (const line of lines.slice(0, -1)) {
    statement += `${line}\n`;
    if (!isComplete(statement)) continue;
    script += `${statement}__checked; `;
    statement = '';
  }
  return script + statement + lines.at(-1);
}

let bash: string | undefined;
/** An MCP client's command is started once for each scenario. */
const scripts = new Map<string, string>();

/** How to run a command in bash, with `args` added to its last line as literal arguments. */
export function inBash(command: string, args: string[]): Invocation {
  const file = (bash ??= findBash());
  const text = command.trimEnd() + (args.length > 0 ? ' "$@"' : '');
  const script = scripts.get(text) ?? checkingEachLine(text, file);
  scripts.set(text, script);
  if (process.platform !== 'win32') return { file, args: [...bashOptions, '-c', script, 'bash', ...args] };
  // Git's bash halves backslashes and expands wildcards on its command line, but leaves variables alone.
  const VERDICTS_SCRIPT = `unset VERDICTS_SCRIPT; set -- ${args.map(shellWord).join(' ')}; ${script}`;
  return { file, args: [...bashOptions, '-c', 'eval "$VERDICTS_SCRIPT"', 'bash'], env: { VERDICTS_SCRIPT } };
}

/** Whether a command ended because a program is not installed. Bash translates its message, but not its name. */
export function isNotFound({ code }: Exit, output: string): boolean {
  return code === 127 && /^bash: |: (?:command )?not found$|: No such file or directory$/m.test(output);
}
