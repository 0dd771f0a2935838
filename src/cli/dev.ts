import type { Command } from 'commander';
import type { ServerOptions } from '../starlight/dev.ts';
import { portNumber } from './options.ts';

async function dev(server: ServerOptions): Promise<void> {
  const { loadProject } = await import('../config/load.ts');
  const { startDev } = await import('../starlight/dev.ts');
  await startDev(await loadProject(process.cwd()), server);
}

export default function define(command: Command): void {
  command
    .option('--port <number>', 'the port to listen on (default: 4321)', portNumber)
    .option('--host [address]', 'listen on this address, or on all (default: localhost)')
    .option('--open', 'open the site in a browser')
    .addHelpText('after', '\nExample:\n  verdicts dev --port 8080')
    .action(dev);
}
