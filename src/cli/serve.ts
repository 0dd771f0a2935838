import { Option, type Command } from 'commander';
import { isProject } from '../config/yaml-path.ts';
import { openSource } from '../serve/source.ts';
import { InputError } from '../util/problem.ts';
import { portNumber } from './options.ts';

interface Options {
  port: number;
  host: string | true;
  stdio?: boolean;
  from?: string;
}

/** In a project's folder, that is its built site. */
async function siteIn(folder: string): Promise<string> {
  return isProject(folder)
    ? (await (await import('../config/load.ts')).loadProject(folder)).dirs.out
    : folder;
}

async function serve(folder: string | undefined, { port, host, stdio, from }: Options): Promise<void> {
  if (folder !== undefined && from !== undefined)
    throw new InputError({ message: 'give a folder or --from, not both' });
  // Over stdio, a project's stored runs are served directly, with no build.
  const source = openSource(from ?? (stdio ? (folder ?? '.') : await siteIn(folder ?? '.')));
  const { address } = await source.context();
  if (stdio) return (await import('../serve/stdio.ts')).serveOverStdio(source);
  const origin = await (
    await import('../serve/listen.ts')
  ).listen(source, host === true ? '0.0.0.0' : host, port);
  const base = origin + (source.folder ? address.base : '/');
  const home = base + (address.prefix && `${address.prefix}/`);
  const lines = [
    source.folder && `Site  ${home}`,
    `Ask   ${home}llms.txt?ask=<question>`,
    `MCP   ${origin}/mcp`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}

export default function define(command: Command): void {
  command
    .argument('[folder]', 'a built site (default: `dirs.out` of verdicts.yaml, or dist)')
    .addOption(
      new Option('--port <number>', 'the port to listen on').argParser(portNumber).env('PORT').default(4321),
    )
    .option('--host [address]', 'listen on this address, or on all', '127.0.0.1')
    .option('--stdio', 'serve only MCP, on standard input and output')
    .option('--from <URL or path>', 'answer for a published site, its status.json, or a project')
    .addHelpText('after', '\nExample:\n  verdicts serve --stdio --from https://acme.example/status/')
    .action(serve);
}
