import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { freePort } from '../lib/process/subject.js';
import { coldBuild, ingested } from './growth.js';
import { junitFiles, writeFiles } from './inputs.js';
import { cli, cost, count, sideBySide, table, verdicts } from './measure.js';
import { starlightSite } from './peers.js';

async function siteWithPlugin(project) {
  const site = await starlightSite({ withPlugin: true });
  for (const path of ['verdicts.yaml', 'results'])
    cpSync(join(project, path), join(site.folder, path), { recursive: true });
  return site;
}

/** Seconds until the page at an address holds a text. */
async function secondsUntil(address, text) {
  const start = performance.now();
  const body = () =>
    fetch(address).then(
      (response) => response.text(),
      () => '',
    );
  while (!(await body()).includes(text)) {
    if (performance.now() - start > 120_000) throw new Error(`${address} never showed "${text}".`);
    await setTimeout(50);
  }
  return (performance.now() - start) / 1000;
}

async function devServer(folder, cases) {
  const port = await freePort();
  const address = `http://127.0.0.1:${port}/evidence/unit/`;
  const server = execa(process.execPath, [cli, 'dev', '--host', '127.0.0.1', '--port', `${port}`], {
    cwd: folder,
    reject: false,
  });
  try {
    const start = await secondsUntil(address, '</html>');
    const version = `build-${port}`;
    await verdicts(writeFiles(folder, junitFiles(cases, { run: port })), [
      'ingest',
      'unit',
      'junit',
      '--subject-version',
      version,
    ]);
    return { start, reload: await secondsUntil(address, version) };
  } finally {
    server.kill();
    await server;
  }
}

export async function interfaces(repeats) {
  const columns = [
    'Cases',
    '`astro build` with the plugin',
    'The same site without it',
    '`build` with an MDX page',
    '`dev`, to the first page',
    '`dev`, from a new run to its page',
  ];
  const row = table('The plugin and the dev server', ...columns);
  for (const cases of [1000, 100_000]) {
    const folder = await ingested(cases);
    const withMdx = writeFiles(await ingested(cases), { 'content/a.mdx': '---\ntitle: A\n---\n' });
    const { plugin, without, mdx, dev } = await sideBySide(repeats, {
      plugin: (await siteWithPlugin(folder)).build,
      without: (await starlightSite()).build,
      mdx: () => coldBuild(withMdx),
      dev: () => devServer(folder, cases),
    });
    row(
      count(cases),
      cost(plugin),
      cost(without),
      cost(mdx),
      `${dev.start.toFixed(2)} s`,
      `${dev.reload.toFixed(2)} s`,
    );
  }
}
