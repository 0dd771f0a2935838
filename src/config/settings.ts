import { loadFormat } from '../suites/index.ts';
import { sha256 } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { Suite } from '../model/run.ts';
import { isRunnable, type Target } from '../model/target.ts';

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * A digest of the settings that can change what a run finds. It is stored, so a setting at its default must
 * add nothing: otherwise a release with a new setting would make every run stale.
 */
export function settingsDigest(target: Target): string {
  const { format, role, protocol, platform, command, start, url, args, env, cwd, headers } = target;
  const settings = {
    ...{ format, role, protocol, platform, command, start, url, args, env, cwd, headers },
    ...target.formatSettings,
    scenarios: isRunnable(target) ? target.scenarios?.toSorted() : undefined,
    suitePath: target.suite?.path,
    retries: target.retries || undefined,
  };
  return sha256(JSON.stringify(settings, withSortedKeys));
}

/** A stored digest of one variable's value, without the checkout's path or a URL's credentials. */
export function variableDigest({ root }: Pick<Project, 'root'>, name: string, value = ''): string {
  const comparable = value.replaceAll(root, '.').replace(/:\/\/.*@/, '://');
  return sha256(`${name}=${comparable}`).slice(0, 8);
}

/** The digests of the named variables that are set now. */
export function variableDigests(project: Pick<Project, 'root'>, names: string[]): Record<string, string> {
  const set = names.filter((name) => process.env[name]);
  return Object.fromEntries(set.map((name) => [name, variableDigest(project, name, process.env[name])]));
}

/** The suite that the target's next run would use. Unknown for results made elsewhere, unless the target names it. */
export async function currentSuite(
  { root }: Pick<Project, 'root'>,
  target: Target,
): Promise<Suite | undefined> {
  if (!target.suite && !isRunnable(target)) return undefined;
  const format = await loadFormat(target.format);
  if (format.suite) return format.suite(target, root);
  return target.suite && { name: target.suite.name ?? target.format, version: target.suite.version };
}
