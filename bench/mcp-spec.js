import { makeFolder } from './inputs.js';
import { bareSuite, oneToolServer, ordinaryServers, withServer } from './mcp-subjects.js';
import { cost, sideBySide, table, verdicts } from './measure.js';

/** `verdicts test` beside the official suite, on the same server. */
export async function test(repeats) {
  const row = table(
    'Testing an ordinary server',
    'Server',
    '`test`, 2025-11-25',
    '`test`, every version',
    '`run`, the official suite at 2025-11-25',
    'The bare suite, server already up',
  );
  const protocol = '2025-11-25';
  for (const [title, connection] of Object.entries(ordinaryServers)) {
    const server = { format: 'mcp', role: 'server', protocol, ...connection };
    const folder = makeFolder({ 'verdicts.yaml': JSON.stringify({ targets: { server } }) });
    const flags = Object.entries(connection).flatMap(([key, value]) => [`--${key}`, value]);
    // A first run fills the caches.
    await verdicts(folder, ['run']);
    const { one, every, official, bare } = await sideBySide(repeats, {
      one: () => verdicts(folder, ['test', ...flags, '--protocol', protocol]),
      every: () => verdicts(folder, ['test', ...flags], { exitCodes: [0, 1] }),
      official: () => verdicts(folder, ['run']),
      // The bare suite cannot speak to a stdio server.
      ...(connection.start && {
        bare: () => withServer(oneToolServer, (url) => bareSuite(folder, ['server', '--url', url], protocol)),
      }),
    });
    row(title, cost(one), cost(every), cost(official), bare ? cost(bare) : '');
  }
}
