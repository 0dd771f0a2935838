import { join } from 'node:path';
import { makeFolder } from './inputs.js';
import { cost, repository, sideBySide, table, verdicts } from './measure.js';

const node = (...path) => `node ${join(repository, ...path)}`;
const servers = {
  'One tool, over HTTP': { start: node('examples/mcp-ordinary/server.js') },
  'server-memory, over stdio': {
    stdio: node('node_modules/@modelcontextprotocol/server-memory/dist/index.js'),
  },
};

/** `verdicts test` beside the official suite, on the same server. */
export async function test(repeats) {
  const row = table(
    'Testing an ordinary server',
    'Server',
    '`test`, 2025-11-25',
    '`test`, every version',
    'The official suite, 2025-11-25',
  );
  const protocol = '2025-11-25';
  for (const [title, connection] of Object.entries(servers)) {
    const server = { format: 'mcp', role: 'server', protocol, ...connection };
    const folder = makeFolder({ 'verdicts.yaml': JSON.stringify({ targets: { server } }) });
    const flags = Object.entries(connection).flatMap(([key, value]) => [`--${key}`, value]);
    const { one, every, official } = await sideBySide(repeats, {
      one: () => verdicts(folder, ['test', ...flags, '--protocol', protocol]),
      every: () => verdicts(folder, ['test', ...flags], { exitCodes: [0, 1] }),
      official: () => verdicts(folder, ['run']),
    });
    row(title, cost(one), cost(every), cost(official));
  }
}
