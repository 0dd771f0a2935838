import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { lookup } from 'mrmime';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { makeFolder, repository, verdicts, writeFiles } from './cli.js';

/** Runs a command that must succeed. */
export async function succeed(root, args, env = {}) {
  const result = await verdicts(root, args, { env });
  expect(result.exitCode, result.stderr + result.stdout).toBe(0);
  return result;
}

/** Every file under a folder as text, by path. */
export function filesUnder(folder) {
  const paths = globSync('**', { cwd: folder, dot: true }).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/** Builds the project in `root`, and gives the site's files. */
export async function buildSite(root, args = [], env = {}) {
  await succeed(root, ['build', ...args], env);
  return filesUnder(join(root, args.includes('--out') ? args[args.indexOf('--out') + 1] : 'dist'));
}

export const page = (title, body, more = '') => `---\ntitle: ${title}\n${more}---\n\n${body}\n`;

/** The text of a built page's main part. */
export function textOf(html) {
  return /<main.*<\/main>/s
    .exec(html)[0]
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');
}

/** The code blocks of a page of the manual that are in one language. */
export function docBlocks(name, language) {
  const text = readFileSync(join(repository, 'docs', name), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter(([, tag]) => tag === language)
    .map(([, , code]) => code);
}

/** A site with the layout of Starlight's starter, set up as the manual says. */
export const starterSite = () => ({
  'astro.config.mjs': docBlocks('plugin.md', 'js')[0],
  'src/content.config.ts': docBlocks('plugin.md', 'ts')[0],
  'src/content/docs/index.mdx': page('Welcome', 'Hello.', 'template: splash\nhero:\n  tagline: Docs\n'),
  'src/content/docs/guides/example.md': page('Example guide', 'A guide.'),
});

/** Gives an Astro site in `root` this checkout's packages, and the plugin from its source. */
export function linkPackages(root, more = []) {
  const manifest = readFileSync(join(repository, 'package.json'), 'utf8');
  const plugin = makeFolder({ 'package.json': manifest.replace(/\.\/lib\/([\w/]+)\.js"/g, './src/$1.ts"') });
  symlinkSync(join(repository, 'src'), join(plugin, 'src'));
  const names = ['astro', '@astrojs/starlight', 'starlight-verdicts', ...more];
  for (const name of names) {
    const link = join(root, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === 'starlight-verdicts' ? plugin : join(repository, 'node_modules', name), link);
  }
  const dependencies = Object.fromEntries(names.map((name) => [name, '*']));
  writeFiles(root, { 'package.json': JSON.stringify({ type: 'module', dependencies }) });
}

/** Serves a folder under `base` on loopback, as a static host does. */
export async function serveFolder(folder, base = '/') {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(`${new URL(request.url, 'http://localhost').pathname}`);
    let file = join(folder, path.slice(base.length));
    if (existsSync(file) && statSync(file).isDirectory()) file = join(file, 'index.html');
    const isFound = `${path}/`.startsWith(base) && existsSync(file);
    if (!isFound) file = join(folder, '404.html');
    if (!existsSync(file)) return response.writeHead(404).end();
    response
      .writeHead(isFound ? 200 : 404, {
        'content-type': lookup(file) ?? 'application/octet-stream',
        'cache-control': 'max-age=600',
      })
      .end(readFileSync(file));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** The links of a site's pages that lead to no file or anchor of it, when it is served under `base`. */
export function brokenLinks(files, base) {
  return Object.entries(files).flatMap(([path, html]) => {
    if (!path.endsWith('.html') || path === '404.html') return [];
    const from = `http://site.test${base}${path.replace(/index\.html$/, '')}`;
    return [...html.matchAll(/<\w+ [^<>]*?\b(?:href|src)="([^"]*)"/g)].flatMap(([, href]) => {
      const { host, pathname, hash } = new URL(href, from);
      if (host !== 'site.test') return [];
      const name = decodeURIComponent(pathname).slice(base.length);
      const target = files[name] ?? files[join(name, 'index.html')];
      const hasAnchor = !hash || target?.includes(`id="${decodeURIComponent(hash.slice(1))}"`);
      return `${pathname}/`.startsWith(base) && target !== undefined && hasAnchor ? [] : `${path}: ${href}`;
    });
  });
}
