import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { configSchema, type Config } from '../model/config.ts';
import { collecting } from '../util/problem.ts';
import type { Target } from '../model/target.ts';
import { loadFormat } from '../suites/index.ts';
import { usesPlugin } from '../config/host.ts';

function isTaken(path: string): boolean {
  return existsSync(path) && (!statSync(path).isDirectory() || readdirSync(path).length > 0);
}

/** Other places for those of the usual folders that already hold someone else's files. */
export function freeDirs(root: string): Partial<Config['dirs']> {
  // An Astro site's own public and output folders are the ones to use.
  const shared = usesPlugin(root) ? ['public', 'out'] : [];
  const moved = Object.entries(configSchema.shape.dirs.parse({}))
    .filter(([key, name]) => !shared.includes(key) && isTaken(join(root, name)))
    .map(([key, name]) => {
      let path = `verdicts/${name}`;
      for (let count = 2; isTaken(join(root, path)); count++) path = `verdicts/${name}-${count}`;
      return [key, path];
    });
  return Object.fromEntries(moved);
}

/** The nearest file that the suite would accept as expected failures for this target. */
export async function findExpectedFailures(root: string, target: Target): Promise<string | undefined> {
  const format = await loadFormat(target.format);
  if (!format.readBaseline) return undefined;
  const candidates = globSync('**/*.{yml,yaml}', {
    cwd: root,
    dot: true,
    deep: 5,
    ignore: '**/{node_modules,vendor,target,.git,.venv,venv,.verdicts}',
  })
    .filter((path) => /expected.?fail|known.?fail|baseline|conformance/i.test(path))
    .sort((a, b) => a.split('/').length - b.split('/').length || (a < b ? -1 : 1));
  for (const file of candidates) {
    const entries = await collecting([], () => format.readBaseline?.(target, file, root, { file }));
    // The suite's lists of requirements have the same shape, and are named for their protocol version.
    if (entries?.length && !/(?:^|\/)requirements\//.test(file)) return file;
  }
  return undefined;
}
