import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { AstroIntegrationLogger, HookParameters } from 'astro';
import { lookup } from 'mrmime';
import { configFile } from '../model/config.ts';
import { printable } from '../util/printable.ts';
import { filesOf } from './files.ts';
import type { Site } from './site.ts';

type Server = HookParameters<'astro:server:setup'>['server'];

/** Serves the files that a build writes straight to its output. */
export function serveFiles(server: Server, site: Site): void {
  server.middlewares.use((request, response, next) => {
    const { pathname } = new URL(request.originalUrl ?? '/', 'http://localhost');
    const path = decodeURI(pathname).slice(site.context.address.base.length);
    // Vite's own modules start with "@".
    const type = !path.startsWith('@') && lookup(path);
    const isTaken = site.astro.routes.has(path) || existsSync(join(server.config.publicDir, path));
    const file = type && !isTaken && filesOf(site).find((file) => file.path === path);
    if (!file) return next();
    response.setHeader('Content-Type', `${type}; charset=utf-8`);
    response.end('copyOf' in file ? readFileSync(file.copyOf) : file.text());
  });
}

interface Watch {
  reload(): Promise<Site>;
  restart(): void;
  logger: AstroIntegrationLogger;
}

/** Restarts the server when the verdicts change, so that Astro renders every page again. */
export function watchSite(server: Server, site: Site, { reload, restart, logger }: Watch): void {
  const { root, dirs } = site.project;
  const inputs = [join(root, configFile), dirs.content, dirs.results];
  let timer: NodeJS.Timeout | undefined;

  async function compare(): Promise<void> {
    try {
      if ((await reload()).digest() !== site.digest()) restart();
    } catch (error) {
      const message = printable((error as Error).message);
      logger.error(message);
      server.hot.send({ type: 'error', err: { message, stack: '' } });
    }
  }

  function compareSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(compare, 100).unref();
  }

  server.watcher.add(inputs).on('all', (_event, path) => {
    if (!inputs.some((input) => `${path}${sep}`.startsWith(input + sep)) && !/\.mdx?$/.test(path)) return;
    compareSoon();
  });
  // A change made during a restart raises no event.
  server.httpServer?.once('listening', compareSoon);
}
