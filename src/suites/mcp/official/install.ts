import { copyFileSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeExit } from '../../../model/exit.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { scratchFolder } from '../../../store/scratch.ts';
import { ownFile } from '../../../util/own-file.ts';
import { installedFolder, localFolder, programIn, suitePackage } from '../package.ts';
import { pinnedVersion } from '../pinned.ts';
import { inspectBuild, type Build } from './bundle.ts';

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
  // Installed in another folder and then renamed, so that half an installation is never used.
  const staging = mkdtempSync(join(suites, '.installing-'));
  writeFileSync(join(staging, 'package.json'), JSON.stringify({ dependencies: { [suitePackage]: version } }));
  // npm keeps the versions of a lockfile where they fit, so the default suite gets the packages it was tested with.
  const lockfile = [ownFile('lock.json'), ownFile('../package-lock.json')].find((path) => existsSync(path));
  if (lockfile) copyFileSync(lockfile, join(staging, 'package-lock.json'));
  const npm = startProcess({
    command: 'npm install --ignore-scripts --no-audit --no-fund',
    args: ['--prefix', staging],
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

// Targets that run side by side share one installation.
const installing = new Map<string, Promise<string | AbsentSubject>>();

/** The build of the suite that the target names, installed under `.verdicts/` if it is nowhere else. */
export async function obtainSuite(context: RunContext): Promise<Build | AbsentSubject> {
  const { target, project } = context;
  const version = target.suite?.version ?? pinnedVersion;
  const key = join(project.root, version);
  const present = localFolder(target, project.root) ?? installedFolder(version, project.root);
  if (!present && !installing.has(key))
    installing.set(
      key,
      install(context, version).finally(() => installing.delete(key)),
    );
  const folder = present ?? (await installing.get(key)) ?? '';
  if (typeof folder !== 'string') return folder;
  if (!existsSync(programIn(folder))) {
    return absent(`The suite at ${target.suite?.path ?? folder} has no dist/index.js. Build it first.`);
  }
  return inspectBuild(folder);
}
