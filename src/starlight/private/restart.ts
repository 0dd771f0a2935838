import { fileURLToPath } from 'node:url';
import type { HookParameters } from 'astro';

type Server = HookParameters<'astro:server:setup'>['server'];

/**
 * Gives a function that restarts Astro's dev server. Integrations have no call for that, and Vite's own
 * `server.restart()` does not run their hooks again. Astro does restart when a watched file changes, so this
 * watches a file that never exists and emits a change of it.
 * Tested by dev.test.js.
 */
export function restarter({ config, addWatchFile }: HookParameters<'astro:config:setup'>) {
  const path = fileURLToPath(new URL('starlight-verdicts.restart', config.root));
  addWatchFile(path);
  return (server: Server) => void server.watcher.emit('change', path);
}
