import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeExit } from '../../../model/exit.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { scratchFolder } from '../../../store/scratch.ts';
import { localFolder, pinnedFolder, programIn, suitePackage, usesPinnedSuite } from '../package.ts';
import { schemaTool } from '../rules/server.ts';

export interface Build {
  folder: string;
  /** Its program's text, which tells the options and fixtures that this version has. */
  source: string;
}

const absent = (detail: string, logTail?: string): AbsentSubject => ({
  blocked: { code: 'needs-infrastructure', detail },
  logTail,
});

export function ownEnvironment(): Record<string, string> {
  return process.env as Record<string, string>;
}

async function install(context: RunContext, version: string): Promise<string | AbsentSubject> {
  const suites = scratchFolder(context.project, 'suites');
  const prefix = join(suites, version);
  const folder = join(prefix, 'node_modules', suitePackage);
  if (existsSync(prefix)) return folder;

  context.progress(`installing the suite, version ${version}`);
  // Installed aside and then renamed, so that half an installation is never used.
  const staging = mkdtempSync(join(suites, '.installing-'));
  const npm = startProcess({
    command: 'npm install --ignore-scripts --no-audit --no-fund',
    args: ['--prefix', staging, `${suitePackage}@${version}`],
    cwd: context.project.root,
    env: ownEnvironment(),
    log: join(context.scratch, 'install.log'),
    signal: context.signal,
  });
  const exit = await npm.exited;
  if (exit.code === 0 && !existsSync(prefix)) renameSync(staging, prefix);
  rmSync(staging, { recursive: true, force: true });
  if (exit.code === 0) return folder;
  return absent(
    `Version ${version} of the suite could not be installed: npm ${describeExit(exit)}.`,
    npm.tail(),
  );
}

/** The build of the suite that the target names, installed under `.verdicts/` if need be. */
export async function obtainSuite(context: RunContext): Promise<Build | AbsentSubject> {
  const { target, project } = context;
  const folder = usesPinnedSuite(target)
    ? pinnedFolder()
    : (localFolder(target, project.root) ?? (await install(context, target.suite?.version ?? '')));
  if (typeof folder !== 'string') return folder;
  if (!existsSync(programIn(folder))) {
    return absent(`The suite at ${target.suite?.path ?? folder} has no dist/index.js. Build it first.`);
  }
  return { folder, source: readFileSync(programIn(folder), 'utf8') };
}

/** The fixture names that this build of the suite knows. A product's own `test_connection` is not one. */
export function fixtureNames({ source }: Build): Set<string> {
  return new Set([schemaTool, ...(source.match(/\btest_[a-z0-9_]+/g) ?? [])]);
}
