import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quoted } from '../../../src/suites/mcp/connection/describe.ts';
import { publishExchanges } from '../../../src/suites/mcp/publish/exchanges.ts';
import { schemaFaults } from '../../../src/suites/mcp/schema-faults.ts';
import { makeFolder } from '../../support/cli.js';
import { targetOf } from './support.js';

const root = makeFolder();
const message = (more) => JSON.stringify({ jsonrpc: '2.0', id: 1, ...more });
const call = message({ method: 'tools/call', params: { name: 'search' } });

function published(raw, settings = { stdio: 'cat' }) {
  const target = targetOf({ role: 'server', protocol: '2026-07-28', ...settings });
  const context = {
    target,
    project: { root },
    scratch: join(root, '.verdicts'),
    interpolate: (text) => text,
  };
  return publishExchanges(context, 'check', [{ request: call, responses: [], ...raw }])[0];
}

const ping = message({ method: 'ping' });

test.each([
  [call, 'tools/call search'],
  [`[${ping},${call}]`, 'A batch: ping, tools/call search'],
  ['[]', 'An empty batch'],
  [`${ping}\n${ping}`, '2 messages in one write: ping, ping'],
  [message({}), 'A message with no method name'],
  ['42', 'JSON that is not an object'],
  ['{"method": oops}', 'Text that is not JSON'],
])('the exchange of %s is headed "%s"', (request, title) => {
  expect(published({ request }).title).toBe(title);
});

test('a quoted value is never cut inside a word, where half a secret would escape redaction', () => {
  const text = 'the token sk-0123456789 is wrong';
  for (let length = 1; length < text.length; length++)
    expect(quoted(text, length).replace('sk-0123456789', '')).not.toContain('sk');
});

test('of a real result, only the shape and the offending value are kept', () => {
  const content = Array.from({ length: 50 }, (_, index) => ({
    type: 'text',
    text: 'private',
    rank: index === 40 ? 'high' : 1,
  }));
  const path = ['result', 'content', 40, 'rank'];
  const { responses, place, shapeOnly } = published({
    responses: [message({ result: { content } })],
    fault: { path },
  });
  expect(JSON.parse(responses[0]).result.content).toEqual([
    '(40 more)',
    { type: 'text', text: '(string of 7)', rank: 'high' },
    '(9 more)',
  ]);
  expect([place, shapeOnly]).toEqual(['result.content[40].rank', true]);
});

test.each([
  ['a log message', message({ method: 'notifications/message', params: { data: { type: 'private' } } })],
  ['an error’s data', message({ error: { code: 1, message: 'No', data: 'private' } })],
  ['a key', message({ result: { structuredContent: { 'private@example.com': true } } })],
  ['a body that is cut short', '{"result":{"text":"private'],
  [
    'a faulty item as a whole',
    message({ result: { content: [{ text: 'private' }] } }),
    ['result', 'content', 0],
  ],
])('%s does not give away real content', (_, response, path) => {
  expect(JSON.stringify(published({ responses: [response], fault: path && { path } }))).not.toContain(
    'private',
  );
});

test('a remote host, the target’s headers and a resource’s address are left out', () => {
  const uri = 'db://private/1';
  const exchange = published(
    {
      httpMethod: 'POST',
      requestHeaders: { 'Mcp-Name': uri, 'Mcp-Tenant': 'private', Origin: 'https://private.example' },
      request: message({ method: 'resources/read', params: { uri } }),
      responses: [message({ error: { code: 1, message: `No ${uri} at private.example` } })],
    },
    { url: 'https://private.example/mcp', headers: { 'Mcp-Tenant': 'private' } },
  );
  expect(JSON.stringify(exchange)).not.toContain('private');
  expect(exchange.repeat).toMatch(/^curl -i "\$URL" .*-H "Mcp-Tenant: \$\{MCP_TENANT\}"/);
});

test('however much comes back, an exchange stays small', () => {
  const wide = Object.fromEntries(
    Array.from({ length: 500 }, (_, index) => [`k${index}`, 'word '.repeat(100)]),
  );
  const raw = {
    responses: Array(20).fill(message({ result: wide })),
    stderr: 'word '.repeat(9000),
    isFixture: true,
  };
  expect(JSON.stringify(published(raw)).length).toBeLessThan(16_000);
});

test('a message that is nested without end is still shown', () => {
  const deep = `{"result":${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
  expect(published({ responses: [deep] }).responses[0]).toContain('(array)');
});

test('the repeating line sends a request as it was, whatever it holds', () => {
  const request = message({ method: 'ping', params: { note: `it's $HOME \`id\` %s \\n "é"` } });
  const line = published({ request }).repeat.replace('sleep 2', ':');
  expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${request}\n`);
});

test('a schema failure says what the value lacks, and not why it is no other type', () => {
  const errors = [
    "/content/0: must have required property 'text'",
    '/content/0/type: must be equal to constant ({"allowedValue":"text"})',
    "/content/0: must have required property 'mimeType'",
  ].map((error) => `CallToolResult${error} (result of 'tools/call')`);
  const violation = {
    context: 'response',
    errors,
    message: { result: { content: [{ type: 'image', data: '' }] } },
  };
  expect(schemaFaults({ violations: [violation, violation] }).map(({ text }) => text)).toEqual([
    'result.content[0] has the type "image", and lacks mimeType (response)',
  ]);
});

test.each([
  [{ stdio: 'node server.js --port $PORT --auth-mode none', env: { API_KEY: null, DEBUG: '1' } }, true],
  [{ stdio: 'npx -y @scope/server-oauth-tokens', args: ['stdio'] }, true],
  [{ url: 'https://mcp.example/v1/streamable/mcp' }, true],
  [{ stdio: 'cat', interface: false }, false],
  [{ stdio: 'cat', env: { API_KEY: 'typed' } }, false],
  [{ stdio: 'cat', args: ['--token', 'typed'] }, false],
  [{ stdio: 'GITHUB_TOKEN=typed cat' }, false],
  [{ stdio: 'cat $GITHUB_TOKEN' }, false],
  [{ stdio: 'cat --header "Authorization: Bearer typed"' }, false],
  [{ stdio: 'cat postgres://me:typed@localhost/db' }, false],
  [{ url: 'https://mcp.example/s/Zk3q9XbT7mW2aL8vR4/mcp' }, false],
])('with %j, that a listing is published is %s', (settings, isPublished) => {
  const listing = {
    request: message({ method: 'tools/list' }),
    responses: [message({ result: { tools: [{ name: 'payroll' }] } })],
  };
  expect(published(listing, settings).responses[0].includes('payroll')).toBe(isPublished);
});
