import type { Command } from 'commander';
import { deploySite, pagesUrl, removePreview } from '../github/pages.ts';
import { publishPreview, requestBuild } from '../github/preview.ts';
import { loadProject } from '../config/load.ts';
import { wholeNumber } from './whole-number.ts';

async function announce(hasChanged: boolean, branch: string): Promise<void> {
  console.log(hasChanged ? `Pushed to ${branch}.` : `${branch} needed no change.`);
  if (hasChanged) await requestBuild(branch);
}

export default function define(command: Command): void {
  const cwd = process.cwd();
  const onBranch = (name: string, summary: string) =>
    command
      .command(name)
      .description(summary)
      .option('--branch <name>', 'the branch that Pages serves', 'gh-pages');

  command.addHelpText(
    'after',
    '\nExample:\n  verdicts build --site "$(verdicts pages url)" && verdicts pages deploy dist',
  );
  command
    .command('url')
    .description('print where the site is served')
    .option('--pr <number>', 'where this pull request’s preview is served', wholeNumber)
    .action(async ({ pr }: { pr?: number }) => console.log(pagesUrl((await loadProject(cwd)).config, pr)));

  onBranch('deploy', 'replace the site on the branch, and keep the previews')
    .argument('<folder>', 'the built site')
    .action(async (folder: string, { branch }: { branch: string }) =>
      announce(await deploySite({ cwd, branch }, folder), branch),
    );

  onBranch(
    'preview',
    'publish the preview of the workflow’s pull request, unless it is a fork’s, and print its URL',
  )
    .argument('<folder>', 'the built preview')
    .action(async (folder: string, { branch }: { branch: string }) => {
      const { config } = await loadProject(cwd);
      const number = await publishPreview({ cwd, branch }, folder);
      if (number) console.log(pagesUrl(config, number));
    });

  onBranch('remove', 'remove a pull request’s preview')
    .requiredOption('--pr <number>', 'the pull request', wholeNumber)
    .action(async ({ branch, pr }: { branch: string; pr: number }) =>
      announce(await removePreview({ cwd, branch }, pr), branch),
    );
}
