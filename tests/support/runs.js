import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verdicts } from './cli.js';

/** The text of a `verdicts.yaml` with these targets. */
export const config = (targets) => JSON.stringify({ targets });

/** The targets of `verdicts status --json`, by id. */
export async function statusOf(root) {
  const { stdout, stderr, exitCode } = await verdicts(root, ['status', '--json']);
  if (exitCode !== 0) throw new Error(stderr);
  return Object.fromEntries(JSON.parse(stdout).targets.map((target) => [target.id, target]));
}

/** The folders of a target's runs. */
export function runsOf(root, target) {
  const parent = join(root, 'results', target);
  return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
}

/** The names and contents of all files in a folder, as one text. */
export function allText(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => `${entry.name}\n${readFileSync(join(entry.parentPath, entry.name), 'utf8')}`)
    .join('\n');
}
