import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { execa } from 'execa';
import { runInPool } from './command-pool.js';

export const repository = fileURLToPath(new URL('../..', import.meta.url));
// `npm test` has just compiled, and tries what users get. Vitest on its own runs the source.
export const cliPath = join(repository, process.env.VERDICTS_COMPILED ? 'lib/cli.js' : 'src/cli.ts');
const mainModule = new URL(
  process.env.VERDICTS_COMPILED ? '../../lib/bundle/main.js' : '../../src/cli/main.ts',
  import.meta.url,
).href;

/** It is deleted when the test run ends. */
export const testRunFolder = process.env.VERDICTS_TEST_TMP ?? tmpdir();

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Deletes the file first. ext4 waits for the disk when a file is overwritten, which adds up in a property test. */
export function rewriteFile(path, content) {
  rmSync(path, { force: true });
  writeFileSync(path, content);
}

/** A new folder holding `files`, by path. */
export function makeFolder(files = {}) {
  return writeFiles(realpathSync(mkdtempSync(join(testRunFolder, 'project-'))), files);
}

const outsideCi = { CI: undefined, GITHUB_ACTIONS: undefined, GITLAB_CI: undefined };

/** Starts the command in a new process, for a test that signals it, reads it as it runs, or sets Node's options. */
export function spawnVerdicts(cwd, args, { env, ...options } = {}) {
  const all = { cwd, reject: false, stdin: 'ignore', env: { ...outsideCi, ...env }, ...options };
  return execa(process.execPath, [cliPath, ...args], all);
}

/**
 * Runs the command in `cwd`, in a process that has it loaded already.
 * Resolves to `{ exitCode, stdout, stderr }`, whatever the exit status, unless `reject` is set.
 */
export async function verdicts(cwd, args, { env, extendEnv = true, reject } = {}) {
  const result = await runInPool(mainModule, {
    cwd,
    args,
    env: { ...(extendEnv && { ...process.env, ...outsideCi }), ...env },
  });
  if (reject && result.exitCode !== 0)
    throw new Error(
      `verdicts ${args.join(' ')} exited with ${result.exitCode}: ${result.stderr}${result.stdout}`,
    );
  return result;
}

export async function git(cwd, ...args) {
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  return (
    await promisify(execFile)('git', [...identity, ...args], { cwd, maxBuffer: Infinity })
  ).stdout.replace(/\r?\n$/, '');
}

/** Commits everything in `cwd`, making it a repository if it is none, and returns the commit. */
export async function commitAll(cwd, message = 'Change') {
  await git(cwd, 'init', '--quiet', '--initial-branch=main');
  await git(cwd, 'add', '--all');
  await git(cwd, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(cwd, 'rev-parse', 'HEAD');
}

/**
 * A shell command that fills ./node_modules with hard links to this checkout's packages. The `npm install` after it
 * only has to remove those that it does not want, and to add the rest.
 */
export const linkAllPackages = `mkdir node_modules && { cp -al "${repository}"node_modules/* node_modules || cp -af "${repository}"node_modules/* node_modules; }`;

/** The environment of a user's shell, with nothing of this checkout, of Vitest or of a CI system. */
export function userEnvironment() {
  const foreign =
    /^(?:npm_(?:package|config_(?:local_)?prefix)|NODE_ENV|BASE_URL|MODE|NODE_PATH|NODE_COMPILE_CACHE|VITEST|CI$|GITHUB_)/;
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !foreign.test(name))),
    ...{ npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' },
    PATH: [dirname(process.execPath), ...path].join(delimiter),
  };
}
