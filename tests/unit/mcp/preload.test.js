import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeFolder } from '../../support/cli.js';
import { serveForTest } from '../../support/http.js';

const preload = new URL('../../../src/suites/mcp/official/preload.ts', import.meta.url).href;

/** Calls Node as the suite does. The first scenario goes on after the second has begun, as one that timed out does. */
const program = `
import { promises as fs } from 'node:fs';
import http from 'node:http';
const [subject, other] = process.argv.slice(3);
const viaHttp = (url) => new Promise((resolve, reject) => http.request(url, resolve).on('error', reject).end());
async function scenario(name, send) {
  await null;
  await fs.mkdir(process.cwd() + '/' + name);
  await send();
}
const [firstBegan, secondBegan] = [Promise.withResolvers(), Promise.withResolvers()];
scenario('first', async () => {
  firstBegan.resolve();
  await secondBegan.promise;
  fetch(subject + '/late-fetch');
  viaHttp(subject + '/late-http').catch(() => {});
});
await firstBegan.promise;
await scenario('second', async () => {
  secondBegan.resolve();
  await fetch(other + '/other-port').catch(({ cause }) => console.log(cause.message));
  await fetch(subject + '/fetch');
  await viaHttp(subject + '/http');
});
process.exit();`;

test('only the running scenario can send requests, and only to the ports that it is given', async () => {
  const received = [];
  const note = (request, response) => (received.push(request.url), response.end());
  const [subject, other] = [await serveForTest(note), await serveForTest(note)];
  const control = await serveForTest((_, response) => response.end('true'));
  const cwd = makeFolder({ 'suite.mjs': program });
  const ports = [subject, control].map((url) => Number(new URL(url).port));
  const env = { VERDICTS_PRELOAD: JSON.stringify({ control, output: cwd, ports }) };
  const args = ['--import', preload, join(cwd, 'suite.mjs'), 'server', subject, other];
  const { stdout } = await execa(process.execPath, args, { cwd, env });
  expect(received).toEqual(['/fetch', '/http']);
  expect(stdout).toContain('confined to loopback');
});
