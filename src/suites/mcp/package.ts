import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Suite } from '../../model/run.ts';
import { isRunnable, type Target } from '../../model/target.ts';
import { git } from '../../util/git.ts';
import { pinnedVersion } from './pinned.ts';

export const suitePackage = '@modelcontextprotocol/conformance';

/** The folder of this version, if it is installed beside Verdicts or in the project. */
export function installedFolder(version: string, root: string): string | undefined {
  const places = [import.meta.url, join(root, 'package.json')].flatMap(
    (from) => createRequire(from).resolve.paths(suitePackage) ?? [],
  );
  return places.map((modules) => join(modules, suitePackage)).find((folder) => versionIn(folder) === version);
}

/** The suite's program. It has no library API. */
export function programIn(folder: string): string {
  return join(folder, 'dist', 'index.js');
}

function versionIn(folder: string): string | undefined {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return undefined;
  return (JSON.parse(readFileSync(file, 'utf8')) as { version?: string }).version;
}

/** The folder of the target's local build. `suite.path` may name that folder, or the program in it. */
export function localFolder({ suite }: Target, root: string): string | undefined {
  return suite?.path ? resolve(root, suite.path.replace(/dist[\\/]index\.js$/, '')) : undefined;
}

export function usesPinnedSuite({ suite }: Target): boolean {
  return !suite?.path && (!suite?.version || suite.version === pinnedVersion);
}

function commitOf(folder: string): string | undefined {
  // For a copy inside another repository, only the commits that touch it count.
  const within = git(folder, ['rev-parse', '--show-prefix']) ? ['--', '.'] : [];
  return git(folder, ['rev-list', '-1', 'HEAD', ...within]) || undefined;
}

/** The suite that the target names. It need not be installed. */
export function suiteOf(target: Target, root: string): Suite {
  const name = target.suite?.name ?? suitePackage;
  const folder = localFolder(target, root);
  if (folder) return { name, version: versionIn(folder), commit: commitOf(folder) };
  const pinned = isRunnable(target) ? pinnedVersion : undefined;
  return { name, version: target.suite?.version ?? pinned };
}
