import { expect, onTestFinished, test } from 'vitest';
import { startBridge } from '../../../src/suites/mcp/connection/bridge.ts';
import { connectHttp } from '../../../src/suites/mcp/connection/http.ts';
import { Session } from '../../../src/suites/mcp/connection/session.ts';

const version = '2025-11-25';

/** Answers with its process id and its subscriptions. Its argument says what it does on `resources/unsubscribe`. */
const script = `
  const uris = new Set();
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const unsubscribe = method === 'resources/unsubscribe' && process.argv[1];
    if (unsubscribe === 'crashes') process.exit(3);
    if (unsubscribe === 'works') uris.delete(params.uri);
    if (method === 'resources/subscribe') uris.add(params.uri);
    const outcome = unsubscribe === 'refuses' ? { error: {} } : { result: { pid: process.pid, uris: [...uris] } };
    if (id && unsubscribe !== 'hangs') console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });`;

test.each([
  ['tools/list', 'works', true],
  ['tools/call', 'works', false],
  ['resources/subscribe', 'works', true],
  ['resources/subscribe', 'refuses', false],
  ['resources/subscribe', 'hangs', false],
  ['resources/subscribe', 'crashes', false],
])(
  'after %s, where unsubscribing %s, the next session reuses the process: %s',
  async (method, how, isReused) => {
    const options = { command: process.execPath, args: ['-e', script, how], shell: false, cwd: '.', env: {} };
    const bridge = await startBridge(options, version);
    onTestFinished(bridge.stop);
    async function inSession(...request) {
      const shared = { version, limit: 20_000, signal: new AbortController().signal };
      const session = new Session(shared, (listener) =>
        connectHttp({ url: bridge.url, headers: {} }, listener),
      );
      await session.open();
      const { response } = await session.request(...request).finally(() => session.close());
      return response.result;
    }
    const first = await inSession(method, { uri: 'test://watched' });
    const second = await inSession('ping');
    expect([second.pid === first.pid, second.uris]).toEqual([isReused, []]);
    expect(bridge.likelyCause().hasDied).toBe(false);
  },
);
