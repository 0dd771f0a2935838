import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { setTimeout } from 'node:timers/promises';
import type { AstroIntegrationLogger, HookParameters } from 'astro';
import { escape } from 'html-escaper';
import { lookup } from 'mrmime';
import { loadProject } from '../config/load.ts';
import { comparingSources } from '../sources/compare.ts';
import { sha256 } from '../util/names.ts';
import { printable } from '../util/printable.ts';
import { filesOf } from './files.ts';
import { siteFingerprint } from './reuse.ts';
import type { Site } from './site.ts';

type Server = HookParameters<'astro:server:setup'>['server'];

interface Watch {
  reload(): Promise<Site>;
  restart(): void;
  logger: AstroIntegrationLogger;
}

/**
 * The page asks for itself again, and reloads once its `ETag` has changed. Vite's message to reload is lost if it comes
 * while a page is loading.
 */
const errorPage = (message: string, etag: string) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>Verdicts cannot show this site</title><script type="module">
for (let etag = '${etag}'; etag === '${etag}'; ) {
  await new Promise((resolve) => setTimeout(resolve, 500));
  etag = await fetch(location.href).then(({ headers }) => headers.get('ETag'), () => etag);
}
location.reload();
</script>
<main style="font-family:system-ui;margin:2rem"><h1>Verdicts cannot show this site</h1>
<pre style="white-space:pre-wrap">${escape(message)}</pre><p>The site comes back once this is mended.</p></main>`;

/**
 * Restarts the server when the verdicts change, so that Astro renders every page again. Returns a function that
 * gives the mistake, if there is one, that keeps the site from being loaded.
 */
function watchSite(server: Server, site: Site, { reload, restart, logger }: Watch) {
  let mistake: string | undefined;
  let seen: string | undefined;
  let checked = Promise.resolve();
  let isOpen = true;
  let pause = 0;

  async function check(isEdited: boolean): Promise<void> {
    const before = mistake;
    try {
      const start = performance.now();
      const project = await loadProject(site.project.root);
      const fingerprint = await siteFingerprint(project, comparingSources(project));
      // Looking for changes takes a tenth of the time at most.
      pause = 10 * (performance.now() - start);
      if (!isOpen || (fingerprint === seen && !isEdited)) return;
      seen = fingerprint;
      // Until the restart, the old verdicts stay hidden behind any mistake that was shown.
      if ((await reload()).digest() !== site.digest()) return restart();
      mistake = undefined;
    } catch (error) {
      mistake = printable((error as Error).message);
      if (mistake !== before) logger.error(mistake);
      // The mistake may be undone by a change back to what was last seen.
      seen = undefined;
    }
    if (mistake !== before) server.hot.send({ type: 'full-reload' });
  }

  // Sources may be anywhere in the repository, and verdicts lapse with time, so watching files is not enough.
  async function poll(): Promise<void> {
    while (isOpen) {
      await (checked = checked.then(() => check(false)));
      await setTimeout(Math.max(500, pause), undefined, { ref: false });
    }
  }

  // Astro shows an edited page at once, so that cannot wait for the next poll.
  server.watcher.on('all', (_event, path) => {
    if (/\.mdx?$/.test(path)) checked = checked.then(() => check(true));
  });
  server.httpServer?.once('listening', poll).once('close', () => (isOpen = false));
  return () => checked.then(() => mistake);
}

/** Serves the files that a build writes straight to its output, or in place of the site what is wrong with it. */
export function serveSite(server: Server, site: Site, watch: Watch): void {
  const currentMistake = watchSite(server, site, watch);
  server.middlewares.use(async (request, response, next) => {
    const { pathname } = new URL(request.originalUrl ?? '/', 'http://localhost');
    // Vite's own modules.
    if (/\/(?:@(?:vite|fs|id)|node_modules)\//.test(pathname)) return next();
    const mistake = await currentMistake();
    if (mistake) {
      const etag = `"${sha256(mistake)}"`;
      response.writeHead(500, { 'Content-Type': 'text/html; charset=utf-8', ETag: etag });
      return response.end(errorPage(mistake, etag));
    }
    const path = unescape(pathname).slice(site.context.address.base.length);
    const type = lookup(path);
    const isTaken = site.astro.routes.has(path) || existsSync(join(server.config.publicDir, path));
    const file = type && !isTaken && filesOf(site).find((file) => file.path === path);
    if (!file) return next();
    response.setHeader('Content-Type', `${type}; charset=utf-8`);
    response.end('copyOf' in file ? readFileSync(file.copyOf) : file.text());
  });
}
