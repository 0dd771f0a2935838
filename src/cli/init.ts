import { Option, type Command } from 'commander';
import type { Answers } from '../init/answers.ts';
import { roles } from '../model/target.ts';
import { formatNames } from '../suites/index.ts';
import { collect, headerOption } from './options.ts';

export default function define(command: Command): void {
  command
    .option('--url <url>', 'where the server listens')
    .option('--start <command>', 'starts the server, which gets PORT')
    .option('--stdio <command>', 'starts an MCP server that speaks over stdio')
    .option('--command <command>', 'runs the suite or, for MCP, the client')
    .option('--format <format>', `${formatNames.join(', ')}, or a format of your own (default: both for MCP)`)
    .addOption(new Option('--role <role>', 'the subject’s side of the protocol').choices(roles))
    .option('--protocol <version>', 'a protocol version to test; may be repeated', collect)
    .addOption(headerOption())
    .option('--title <title>', 'the site’s title')
    .option('--site <url>', 'where the site will be published')
    .option('--github', 'also write GitHub workflows')
    .option('--no-trial', 'do not try an MCP server to see what it speaks')
    .addHelpText('after', '\nExample:\n  verdicts init --start "python server.py" --github')
    .action(async (flags: Answers) => (await import('../init/index.ts')).initProject(process.cwd(), flags));
}
