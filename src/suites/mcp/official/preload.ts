// Loaded into the suite's process. The suite has no library API, and no option to leave out a scenario, to say when
// one starts, or to let another program run the client. So this hooks the Node functions that it calls for those:
// `fs.mkdir`, `child_process.spawn`, and its two ways to send a request. `startSuite` notices if one of the
// first two stays silent.
import { AsyncLocalStorage } from 'node:async_hooks';
import childProcess, { type SpawnOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { promises as fs } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import { enableCompileCache, syncBuiltinESMExports } from 'node:module';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { confineConnecting, confineListening } from './confine.ts';
import { recordMockTraffic, type MockExchange } from './mock-traffic.ts';
import type { PreloadSettings, SuiteEvent } from './suite-process.ts';

const settings = JSON.parse(process.env.VERDICTS_PRELOAD ?? '') as PreloadSettings;
const { request } = http;
const agent = new http.Agent({ keepAlive: true });

// Loading the suite is the largest part of a server's run.
enableCompileCache();

/** Tells Verdicts, and waits for its reply. */
async function report(event: SuiteEvent): Promise<unknown> {
  const outgoing = request(settings.control, { method: 'POST', agent }).end(JSON.stringify(event));
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  return json(response);
}

/** What the mock servers of one scenario have received. */
type Scenario = MockExchange[];

const running = new AsyncLocalStorage<Scenario>();
let latest: Scenario | undefined;

// Each scenario begins by making its folder. If that throws, the suite goes on to the next.
const { mkdir } = fs;
fs.mkdir = (async (path, options) => {
  const folder = String(path);
  if (folder.startsWith(settings.output)) {
    running.enterWith((latest = []));
    if (!(await report({ kind: 'begin', folder }))) throw new Error('The scenario is left out of this run.');
  }
  return mkdir(path, options);
}) as typeof mkdir;

const scenariosByPort = new Map<number | undefined, Scenario | undefined>();
const visitedPorts = new Set<number | undefined>();
confineConnecting(settings);
confineListening((server) => {
  scenariosByPort.set((server.address() as AddressInfo | null)?.port, running.getStore());
  server.on('connection', (socket) => visitedPorts.add(socket.localPort));
});
recordMockTraffic((port, exchange) => scenariosByPort.get(port)?.push(exchange));

// The suite leaves a scenario running after it has timed out. Its requests are stopped here, or the witness would
// count them toward the next scenario.
if (process.argv[2] === 'server') {
  const hasEnded = () => (running.getStore() ?? latest) !== latest;
  const { fetch } = globalThis;
  globalThis.fetch = (...args) => (hasEnded() ? new Promise(() => undefined) : fetch(...args));
  http.request = ((...args: Parameters<typeof request>) => {
    if (hasEnded()) throw new Error('The scenario has ended.');
    return request(...args);
  }) as typeof request;
}

async function runClient(scenario: string, url: string, env: NodeJS.ProcessEnv) {
  const port = Number(new URL(url).port);
  const own = Object.entries(env).filter(([name]) => name.startsWith('MCP_CONFORMANCE_'));
  await report({
    kind: 'client',
    scenario,
    url,
    variables: Object.fromEntries(own) as Record<string, string>,
  });
  const traffic = scenariosByPort.get(port)?.slice(-50) ?? [];
  await report({ kind: 'traffic', scenario, connected: visitedPorts.has(port), traffic });
}

const { spawn } = childProcess;
childProcess.spawn = ((command: string, args: string[], options?: SpawnOptions) => {
  const env = options?.env;
  if (!env?.MCP_CONFORMANCE_SCENARIO) return spawn(command, args, options ?? {});
  const standIn = Object.assign(new EventEmitter(), { kill: () => false });
  void runClient(env.MCP_CONFORMANCE_SCENARIO, args.at(-1) ?? '', env).then(() => standIn.emit('close', 0));
  return standIn;
}) as typeof spawn;

syncBuiltinESMExports();
