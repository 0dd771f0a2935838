import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createHandler } from '../../src/serve/index.ts';
import { cliPath, makeFolder, spawnVerdicts, verdicts, writeFiles } from '../support/cli.js';
import { serveForTest } from '../support/http.js';
import { makeProject } from '../support/project.js';
import { succeed } from '../support/site.js';

let project, dist, server, origin;

beforeAll(async () => {
  project = makeProject({ site: 'https://acme.example/status/' });
  project.claims([
    { id: 'resume', title: 'Pause and resume', blocked: { code: 'not-built', detail: 'It refuses.' } },
  ]);
  const message = 'no image <script>x</script> [a](javascript:x)';
  await project.record({ 'tools-text': 'pass', 'tools-image': { content: { outcome: 'failure', message } } });
  await succeed(project.root, ['build']);
  dist = join(project.root, 'dist');
  symlinkSync(join(project.root, 'verdicts.yaml'), join(dist, 'outside.txt'));
  server = spawnVerdicts(project.root, ['serve', '--port', '0']);
  [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec((await once(server.stdout, 'data'))[0]);
});

afterAll(() => void server.kill());

const text = async (path) => (await fetch(origin + path)).text();
const ask = (question) => text(`/status/index.md?ask=${encodeURIComponent(question)}`);

/** Sends a path and headers as they are, which `fetch` would not. */
async function statusOf(path, headers) {
  const [response] = await once(request(origin, { path, headers }).end(), 'response');
  return response.resume().statusCode;
}

test('the site is served under its base path, and nothing else is', async () => {
  const home = await fetch(origin);
  expect([home.url, home.headers.get('content-type')]).toEqual([
    `${origin}/status/`,
    'text/html; charset=utf-8',
  ]);
  const [, styles] = /href="(\/status\/[^"]*\.css)"/.exec(await home.text());
  expect(await statusOf(styles)).toBe(200);
  for (const path of [
    '/status/../verdicts.yaml',
    '/status/%2e%2e%2fverdicts.yaml',
    '/status/.verdicts-site',
    '/status/outside.txt',
    '/status/%00',
    '/status/none.md?ask=images',
  ])
    expect(await statusOf(path), path).toBe(404);
  expect(await statusOf('/status/', { host: 'other.example' })).toBe(403);
});

test('a question gets verdicts with reasons and links that open, or no evidence', async () => {
  const answer = await ask('Does the server support images?');
  expect(answer).toMatch(/^## failed: scenario \[`tools-image`\]/m);
  expect(answer).toContain('`no image <script>x</script> [a](javascript:x)`');
  expect(answer).not.toContain('tools-text');
  const claim = await ask('can I pause?');
  expect(claim).toMatch(/^## blocked: claim .*\n\nnot built: It refuses\./m);
  const links = [...(answer + claim).matchAll(/\]\((http[^)#]*)#?([^)]*)\)/g)];
  expect(links.length).toBeGreaterThan(2);
  for (const [, url, anchor] of links)
    expect(await (await fetch(url)).text()).toContain(anchor ? `id="${anchor}"` : 'tools-image');
  const none = await ask('websockets passed');
  expect(none).toMatch(/^# No evidence/);
  expect(none).not.toContain('passed');
  expect(await statusOf(`/status/index.md?ask=${'a'.repeat(1001)}`)).toBe(400);
});

test('only a served mirror advertises ?ask=', async () => {
  expect(await text('/status/index.md')).toContain(`${origin}/status/index.md?ask=<question>`);
  expect(readFileSync(join(dist, 'index.md'), 'utf8')).not.toContain('?ask=');
});

test('the SDK’s client can use each tool', async () => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin)));
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  const { tools } = await client.listTools();
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([true, true, true]);
  expect(await call('ask', { question: 'images' })).toBe(await ask('images'));
  expect(await call('get_summary', {})).toContain('1 passed, 1 failed, 0 blocked');
  expect(await call('list_results', { verdict: 'failed' })).toMatch(
    /^1 result\.\n\n- \[`tools-image`.* on unit: failed\n$/,
  );
  expect(await call('list_results', { target: 'uint' })).toContain('Did you mean "unit"?');
  await client.close();
});

// Over stdio, each version starts the server several times. These two have rules of their own there.
const stdioVersions = ['--protocol', '2025-03-26', '--protocol', '2026-07-28'];

test.each([
  ['HTTP', 5, () => ['--url', `${origin}/mcp`]],
  [
    'stdio',
    2,
    () => [
      ...stdioVersions,
      '--stdio',
      `"${process.execPath}" "${cliPath}" serve --stdio --from ${origin}/status/`,
    ],
  ],
])('over %s it passes every rule of mcp-spec', async (_, versions, flags) => {
  const { targets } = JSON.parse((await succeed(makeFolder(), ['test', '--json', ...flags()])).stdout);
  expect(targets).toHaveLength(versions);
  const scenarios = targets.flatMap((target) => target.scenarios);
  expect(scenarios.length).toBeGreaterThan(30 * versions);
  expect(scenarios.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
});

test('the handler answers for a plugin’s site elsewhere, and leaves its pages to the host', async () => {
  const site = await serveForTest(({ url }, response) =>
    url === '/status/status.json'
      ? response.end(readFileSync(join(dist, 'status.json')))
      : response.writeHead(404).end(),
  );
  const handler = createHandler({ from: site, fallback: () => new Response('# Page\n') });
  const get = async (path) => (await handler(new Request(`https://acme.example${path}`))).text();
  expect(await get('/a.md?ask=images')).toContain(`(${site}/status/evidence/unit/#s-tools-image)`);
  expect(await get('/a.md')).toMatch(/^# Page\n.*\?ask=/s);
});

test('a new build is answered from at once, and a lost one is an error', async () => {
  const folder = makeFolder({ 'status.json': JSON.stringify(await project.report()), 'index.md': '' });
  const handler = createHandler({ from: folder });
  const get = () => handler(new Request('http://localhost/index.md?ask=text'));
  expect(await (await get()).text()).toContain('## passed');
  await project.record({ 'tools-text': 'fail' });
  writeFiles(folder, { 'status.json': JSON.stringify(await project.report()) });
  expect(await (await get()).text()).toContain('## failed');
  rmSync(join(folder, 'status.json'));
  vi.spyOn(console, 'error').mockReturnValueOnce();
  expect((await get()).status).toBe(503);
});

test('a folder with no site, and a port in use, are bad usage', async () => {
  expect(await verdicts(makeFolder(), ['serve'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Run `verdicts build`'),
  });
  expect((await verdicts(project.root, ['serve', '--port', new URL(origin).port])).stderr).toContain(
    'it is in use',
  );
});
