import type { Command } from 'commander';
import { changesSchema } from '../model/changes.ts';
import { parseData, readDataFile } from '../store/published/data.ts';
import { webAddress, wholeNumber } from './options.ts';

export default function define(command: Command): void {
  command
    .argument(
      '[changes]',
      'a file from `verdicts diff --format json`; without one, the comment says that there are no results',
    )
    .option('--pr <number>', 'the pull request; by default, that of the workflow’s event', wholeNumber)
    .option('--preview <url>', 'where the preview is served', webAddress)
    .addHelpText(
      'after',
      '\nIt reads GITHUB_TOKEN and GITHUB_REPOSITORY.\n\nExample:\n  verdicts comment changes.json --pr 12',
    )
    .action(async (file: string | undefined, options: { pr?: number; preview?: string }) => {
      const hint = 'Give the output of `verdicts diff --format json`.';
      const changes =
        file === undefined ? undefined : parseData(changesSchema, readDataFile(file), { file, hint });
      const { postComment } = await import('../github/comment.ts');
      const url = await postComment(changes, options);
      if (url) console.log(url);
    });
}
