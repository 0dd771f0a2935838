import { resolve } from 'node:path';
import type { Command } from 'commander';
import { tallyText } from '../site/parts/words.ts';
import { webAddress } from './options.ts';

interface Options {
  out?: string;
  base?: string;
  site?: string;
}

async function build({ out, base, site }: Options): Promise<void> {
  const { loadProject } = await import('../config/load.ts');
  const { pathFrom } = await import('../util/paths.ts');
  const { buildSite } = await import('../starlight/build.ts');
  const project = await loadProject(process.cwd());
  const folder = out === undefined ? project.dirs.out : resolve(out);
  const { pages, scenarios, isUnchanged } = await buildSite(project, folder, { base, site });
  const what = `${base ? 'a preview of ' : ''}${pages} pages in ${pathFrom(process.cwd(), folder)}`;
  console.log(isUnchanged ? `Nothing changed. Kept ${what}.` : `Built ${what}.`);
  if (scenarios) console.log(`Scored scenarios: ${tallyText(scenarios)}.`);
}

export default function define(command: Command): void {
  command
    .option('--out <folder>', 'where the site goes (default: `dirs.out` of verdicts.yaml, or dist)')
    .option('--base <ref>', 'build a preview of the changes since a git ref, folder or status.json')
    .option('--site <url>', 'where this build is published, in place of `site`', webAddress)
    .addHelpText('after', '\nExample:\n  verdicts build --base origin/main --out preview')
    .action(build);
}
