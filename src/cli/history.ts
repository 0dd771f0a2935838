import type { Command } from 'commander';
import { pullRuns, pushRuns } from '../github/runs-branch.ts';
import { loadProject } from '../config/load.ts';
import { count } from '../site/parts/words.ts';

export default function define(command: Command): void {
  const onBranch = (name: string, summary: string) =>
    command
      .command(name)
      .description(summary)
      .option('--branch <name>', 'the branch of `origin` that keeps the runs', 'verdicts-results');

  command.addHelpText(
    'after',
    '\nExample:\n  verdicts history pull && verdicts run && verdicts history push',
  );
  onBranch('pull', 'copy the branch’s runs into the results folder').action(
    async ({ branch }: { branch: string }) => {
      console.log(
        `Copied ${count(pullRuns(await loadProject(process.cwd()), branch), 'run')} from ${branch}.`,
      );
    },
  );
  onBranch('push', 'add the runs in the results folder to the branch')
    .option('--mirror', 'also drop the runs that `verdicts prune` deleted here')
    .action(async ({ branch, mirror }: { branch: string; mirror?: boolean }) => {
      const hasChanged = await pushRuns(await loadProject(process.cwd()), branch, { mirror });
      console.log(hasChanged ? `Pushed to ${branch}.` : `${branch} needed no change.`);
    });
}
