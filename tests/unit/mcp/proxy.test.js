import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../src/suites/mcp/connection/listen.ts';
import { serveProxy } from '../../../src/suites/mcp/official/proxy.ts';

/** Sends a request through the proxy to a server that begins a stream and never ends it. */
async function through(headersFor) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = new URL(`http://127.0.0.1:${server.address().port}/mcp?team=a`);
  const proxy = await listen();
  serveProxy(proxy, { url, headers: { 'X-Key': 'added' } }, false, () => ({}));
  onTestFinished(() => [proxy, server].forEach((each) => each.close()));

  const outgoing = request(proxy.url, { method: 'POST', headers: headersFor(proxy.url) }).end('{}');
  const [socket] = await once(server, 'connection');
  const [sent] = await once(socket, 'data');
  socket.write('HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: first\n\n');
  const [response] = await once(outgoing, 'response');
  const [received] = await once(
    response.on('error', () => {}),
    'data',
  );
  return { url, lines: sent.toString().split('\r\n'), received: received.toString() };
}

test('it streams, adds the target’s headers, and keeps the spelling and spaces of the suite’s', async () => {
  const { url, lines, received } = await through(({ origin }) => ({
    Origin: origin,
    'MCP-METHOD': 'a',
    'Mcp-Name': '  b  ',
  }));
  expect(received).toBe('data: first\n\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      'POST /mcp?team=a HTTP/1.1',
      `Host: ${url.host}`,
      `Origin: ${url.origin}`,
      'MCP-METHOD: a',
      'Mcp-Name:   b  ',
      'X-Key: added',
    ]),
  );
});

test('a foreign Host and Origin go through unchanged', async () => {
  const { lines } = await through(() => ({ Host: 'foreign.invalid', Origin: 'http://foreign.invalid' }));
  expect(lines).toEqual(expect.arrayContaining(['Host: foreign.invalid', 'Origin: http://foreign.invalid']));
});
