import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Whether a project's folder is an Astro site that uses the plugin. */
export function usesPlugin(root: string): boolean {
  return ['js', 'mjs', 'ts', 'mts']
    .map((ending) => join(root, `astro.config.${ending}`))
    .some((path) => existsSync(path) && /['"]starlight-verdicts['"]/.test(readFileSync(path, 'utf8')));
}
