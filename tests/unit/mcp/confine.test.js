import { execa } from 'execa';
import { expect, test } from 'vitest';

const confine = new URL('../../../src/suites/mcp/official/confine.ts', import.meta.url).href;

/** In a process of its own, since confinement changes `node:net`. */
async function printed(script) {
  const imports = `import net from 'node:net'; import * as confine from '${confine}';`;
  return JSON.parse(
    (await execa(process.execPath, ['--input-type=module', '--eval', imports + script])).stdout,
  );
}

test('a server that names no address binds loopback, and knows its port at once', async () => {
  const address = await printed(`
    confine.confineListening(() => {});
    const server = net.createServer().listen(0);
    console.log(JSON.stringify(server.address()));
    server.close();`);
  expect(address).toMatchObject({ address: '127.0.0.1', port: expect.any(Number) });
});

test.each([
  [{}, ['localhost:1', '127.0.0.1:2', '::1:1']],
  [{ ports: [1] }, ['localhost:1', '::1:1']],
  [{ host: 'subject.invalid', ports: [] }, ['subject.invalid:1']],
])('with %j only %j can be reached', async (confinement, reached) => {
  // The real `connect` is replaced first, so that nothing is ever dialled.
  const result = await printed(`
    const reached = [], refused = [];
    net.Socket.prototype.connect = function ([{ host, port }]) { reached.push(host + ':' + port); return this; };
    confine.confineConnecting(${JSON.stringify(confinement)});
    for (const [host, port] of [['localhost', 1], ['127.0.0.1', 2], ['::1', 1], ['subject.invalid', 1], ['127.0.0.1.invalid', 1]]) {
      net.connect(port, host).on('error', ({ message }) => refused.push(message));
    }
    setImmediate(() => console.log(JSON.stringify({ reached, refused })));`);
  expect(result.reached).toEqual(reached);
  expect(result.refused).toEqual(
    Array(5 - reached.length).fill(expect.stringContaining('confined to loopback')),
  );
});
