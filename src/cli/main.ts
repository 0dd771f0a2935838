import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { defuseCiCommands } from '../terminal/ci-commands.ts';
import { reportError } from './errors.ts';

type Definition = () => Promise<{ default(command: Command): void }>;

const commands: Record<string, [summary: string, load: Definition]> = {
  test: ['test an MCP server against the specification, with no project', () => import('./test.ts')],
  init: ['write a working project', () => import('./init.ts')],
  run: ['run suites and record the runs', () => import('./run.ts')],
  ingest: ['record results that were made elsewhere', () => import('./ingest.ts')],
  read: ['judge result files with no project, and store nothing', () => import('./read.ts')],
  status: ['print the verdicts', () => import('./status.ts')],
  check: ['the gate: exit 1 when it is red', () => import('./check.ts')],
  baseline: ['add baseline entries for what is red, and drop outdated ones', () => import('./baseline.ts')],
  diff: ['compare with a base: exit 1 on a regression', () => import('./diff.ts')],
  explain: ['say whether something works, and why not', () => import('./explain.ts')],
  build: ['build the site', () => import('./build.ts')],
  dev: ['serve the site, and reload it on changes', () => import('./dev.ts')],
  serve: ['serve a built site, with answers to ?ask= and an MCP server', () => import('./serve.ts')],
  sync: ['fill marked blocks in Markdown files', () => import('./sync.ts')],
  plan: ['print the targets as a CI matrix, or close a batch', () => import('./plan.ts')],
  comment: ['post a diff as a pull request’s one comment', () => import('./comment.ts')],
  pages: ['publish the site or a preview on a Pages branch', () => import('./pages.ts')],
  history: ['keep runs on a branch of their own', () => import('./history.ts')],
  prune: ['delete old runs', () => import('./prune.ts')],
};

export async function main(argv: string[]): Promise<void> {
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
  const program = new Command('verdicts')
    .description('Runs conformance suites, and publishes what passed, failed, or is blocked and why.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      '\nExample:\n  verdicts init --url http://127.0.0.1:3000/mcp && verdicts run && verdicts build',
    );
  for (const stream of [process.stdout, process.stderr]) defuseCiCommands(stream);
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') reportError(error);
  });
  try {
    const asked = argv[2] === 'help' ? argv[3] : argv[2];
    for (const [name, [summary, load]] of Object.entries(commands)) {
      const command = program.command(name).description(summary);
      // Only the command in use is loaded, which keeps start-up short.
      if (name === asked) (await load()).default(command);
    }
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportError(error);
  }
}
