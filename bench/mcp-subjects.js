import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { measure, repository } from './measure.js';

const suite = join(repository, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
const preload = new URL('bare-suite-preload.js', import.meta.url).href;
const memoryServer = join(repository, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js');
export const oneToolServer = join(repository, 'examples/mcp-ordinary/server.js');

/** Servers that have none of the official suite's fixtures. */
export const ordinaryServers = {
  'One tool, over HTTP': { start: `node ${oneToolServer}` },
  'server-memory, over stdio': { stdio: `node ${memoryServer}` },
};

/** Starts one of the example HTTP servers, and gives `use` its URL. */
export async function withServer(script, use) {
  const server = execa(process.execPath, [script], { env: { PORT: '0' }, reject: false });
  const url = /http:\S+/.exec(await once(server.stdout, 'data'))[0];
  return use(url).finally(() => server.kill());
}

/** The official suite without Verdicts. It exits 1 on a server that lacks its fixtures. */
export function bareSuite(folder, role, version) {
  const args = ['--import', preload, suite, ...role, '--requirements', version, '-o', 'bare'];
  return measure(folder, args, { exitCodes: [0, 1] });
}
