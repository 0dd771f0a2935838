import { constants } from 'node:os';
import type { Command } from 'commander';
import { runTrial, type Trial } from '../record/trial.ts';
import { reportOfUnstored } from '../report/report.ts';
import { runSupportedVersions } from '../suites/mcp-spec/supported-versions.ts';
import { testText } from '../terminal/test.ts';
import { InputError } from '../util/problem.ts';
import { collect, headerOption } from './options.ts';
import { showProgress } from '../terminal/progress.ts';

interface Options {
  stdio?: string;
  start?: string;
  url?: string;
  header?: [string, string][];
  protocol?: string[];
  timeout?: string;
  json?: boolean;
  all?: boolean;
}

async function test({ stdio, start, url, header, protocol, timeout, json, all }: Options) {
  if (!stdio && !start && !url) {
    const hint = 'Name it with --stdio "<command>", --start "<command>" or --url <url>.';
    throw new InputError({ message: 'there is no server to test', hint });
  }
  // Exiting runs the clean-up, and the server's processes end with this one.
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));

  const root = process.cwd();
  // A server that is already running either accepts a connection or does not.
  const timeouts = { answer: timeout, start: stdio || start ? undefined : '3s' };
  const settings = {
    format: 'mcp-spec',
    stdio,
    start,
    url,
    headers: header && Object.fromEntries(header),
    timeouts,
  };
  async function run(version: string): Promise<Trial> {
    const progress = process.stderr.isTTY ? showProgress(version) : undefined;
    return runTrial(root, 'server', { ...settings, protocol: [version] }, progress?.step).finally(
      progress?.end,
    );
  }
  const trials = await runSupportedVersions(run, protocol);

  const report = await reportOfUnstored(trials, root);
  process.stdout.write(`${json ? JSON.stringify(report) : testText(report, { all })}\n`);
  const logTail = trials.find(({ logTail }) => logTail)?.logTail;
  // The bar keeps a line of the log from being taken for a command to the CI system.
  if (logTail) console.error(`The server’s log ends as follows.\n${logTail.replace(/^/gm, '  | ')}`);
  if (report.targets.some(({ verdict }) => verdict !== 'passed')) process.exitCode = 1;
}

export default function define(command: Command): void {
  command
    .option('--stdio <command>', 'starts a server that speaks over stdio')
    .option('--start <command>', 'starts an HTTP server, which gets PORT')
    .option('--url <url>', 'where the server listens (default with --start: http://127.0.0.1:${PORT}/mcp)')
    .addOption(headerOption())
    .option(
      '--protocol <version>',
      'test this version, and not all that the server speaks; may be repeated',
      collect,
    )
    .option('--timeout <time>', 'how long to wait for an answer (default: 10s)')
    .option('--json', 'print the Report as JSON')
    .option('--all', 'list the rules that passed too')
    .addHelpText(
      'after',
      '\nNo real tool is run, and nothing is stored.\n\nExample:\n  verdicts test --stdio "python server.py"',
    )
    .action(test);
}
