import { Option, type Command } from 'commander';
import type { Changes } from '../model/changes.ts';
import { loadChanges } from '../report/base/base.ts';
import { loadProject } from '../config/load.ts';
import { loadReport } from '../report/report.ts';
import { changesText } from '../terminal/changes.ts';

interface Options {
  base: string;
  format: 'text' | 'markdown' | 'json';
  json?: boolean;
  all?: boolean;
}

async function render(changes: Changes, { format, all }: Options): Promise<string> {
  if (format === 'json') return JSON.stringify(changes);
  if (format === 'text') return changesText(changes, { all });
  const { changesMarkdown } = await import('../site/changes/comment.ts');
  return changesMarkdown(changes, {}, { all }).trimEnd();
}

export default function define(command: Command): void {
  command
    .requiredOption(
      '--base <base>',
      'a tested release, a git ref, a folder, or the path or URL of a status.json',
    )
    .addOption(
      new Option('--format <format>', 'how to print it')
        .choices(['text', 'markdown', 'json'])
        .default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--all', 'list every change, however many there are')
    .addHelpText('after', '\nExample:\n  verdicts diff --base origin/main --format markdown')
    .action(async (options: Options) => {
      const project = await loadProject(process.cwd());
      const changes = await loadChanges(project, await loadReport(project), options.base);
      process.stdout.write(`${await render(changes, options)}\n`);
      if (changes.regressed) process.exitCode = 1;
    });
}
