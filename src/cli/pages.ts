import type { Command } from 'commander';
import * as pages from '../github/pages.ts';
import { loadProject } from '../config/load.ts';
import { wholeNumber } from './options.ts';

async function announce(hasChanged: boolean, branch: string): Promise<void> {
  console.log(hasChanged ? `Pushed to ${branch}.` : `${branch} needed no change.`);
  if (hasChanged) await pages.requestBuild(branch);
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
  onBranch('url', 'print where the site is served')
    .option('--pr <number>', 'where this pull request’s preview is served', wholeNumber)
    .action(async ({ branch, pr }: { branch: string; pr?: number }) =>
      console.log(pages.pagesUrl(await loadProject(cwd), { cwd, branch }, pr)),
    );

  onBranch('base', 'fetch the deployed site and print its git ref, if there is one').action(
    ({ branch }: { branch: string }) => {
      const ref = pages.deployedRef({ cwd, branch });
      if (ref) console.log(ref);
    },
  );

  onBranch('deploy', 'replace the site on the branch, and remove the previews of closed pull requests')
    .argument('<folder>', 'the built site')
    .action(async (folder: string, { branch }: { branch: string }) => {
      const hasDeployed = await pages.deploySite({ cwd, branch }, folder);
      const closed = await pages.sweepPreviews({ cwd, branch });
      await announce(hasDeployed || closed.length > 0, branch);
    });

  onBranch(
    'preview',
    'publish the preview of the workflow’s pull request, unless it is a fork’s or Dependabot’s, and print its URL',
  )
    .argument('<folder>', 'the built preview')
    .action(async (folder: string, { branch }: { branch: string }) => {
      const project = await loadProject(cwd);
      const number = await pages.publishPreview({ cwd, branch }, folder);
      if (number) console.log(pages.pagesUrl(project, { cwd, branch }, number));
    });

  onBranch('remove', 'remove a pull request’s preview')
    .requiredOption('--pr <number>', 'the pull request', wholeNumber)
    .action(async ({ branch, pr }: { branch: string; pr: number }) =>
      announce(await pages.removePreviews({ cwd, branch }, [pr]), branch),
    );
}
