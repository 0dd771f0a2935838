import { longestTimer } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { Blocked } from '../connection/blocked.ts';
import { listen } from '../connection/listen.ts';
import { readProfile } from '../connection/profile.ts';
import { reachHttp, reachServer, type ReachedServer } from '../connection/reach.ts';
import { offerOf, type Offer } from '../publish/interface.ts';
import type { McpSettings } from '../settings.ts';
import type { Build } from './bundle.ts';
import { explainChecks } from './evidence.ts';
import { exitDetails } from './own-checks.ts';
import type { PreparedSubject, SuiteAccess } from './suite-process.ts';
import { withWitness, type UnreachedServer } from './witnessed-server.ts';

function suiteArguments({ target }: RunContext, build: Build, url: URL): string[] {
  const limit = String(Math.min(target.timeouts.scenario, longestTimer));
  return ['server', '--url', url.href, ...(build.limitsScenarios ? ['--timeout', limit] : [])];
}

async function withoutWitness(context: RunContext, build: Build): Promise<PreparedSubject | UnreachedServer> {
  const server = await reachHttp(context);
  if ('blocked' in server) return notStarted(server);
  const { url } = server.endpoint;
  return {
    access: { args: suiteArguments(context, build, url), host: url.hostname.replace(/^\[|\]$/g, '') },
    signal: context.signal,
    observe: async () => undefined,
    explain: (scenario, entries) => explainChecks(scenario, entries, []),
    whyStopped: () => undefined,
    stop: server.stop,
  };
}

function notStarted(server: AbsentSubject): UnreachedServer {
  const start = { title: 'Starting the server', responses: [], ...exitDetails(server) };
  return { ...server, exchanges: start.stderr ? [start] : [] };
}

/** Starts the server, reads what it offers, and stops it. */
export async function readOffer(
  context: RunContext<McpSettings>,
  version: string,
): Promise<Offer | undefined> {
  const { target, signal } = context;
  const server = await reachServer(context, version);
  if ('blocked' in server) return undefined;
  const client = { endpoint: server.endpoint, version, limit: target.timeouts.answer, signal };
  const profile = await readProfile(client).finally(server.stop);
  return profile instanceof Blocked ? undefined : offerOf(version, profile);
}

/** With a witness, the suite's address is known before the server starts, and `onAccess` is given it then. */
export async function prepareServer(
  context: RunContext<McpSettings>,
  build: Build,
  version: string,
  onAccess: (access: SuiteAccess) => Promise<void>,
): Promise<PreparedSubject | UnreachedServer> {
  if (!context.target.witness) return withoutWitness(context, build);
  const local = await listen();
  // The suite may reach only this port, so that a redirect cannot lead it around the witness.
  const access = { args: suiteArguments(context, build, local.url), ports: [Number(local.url.port)] };
  let server: ReachedServer | AbsentSubject | undefined;
  let isReady = false;
  try {
    await onAccess(access);
    server = await reachServer(context, version);
    if ('blocked' in server) return notStarted(server);
    const prepared = await withWitness(context, build, version, server, local);
    isReady = !('blocked' in prepared);
    return { ...prepared, access };
  } finally {
    if (!isReady) local.close();
    if (!isReady && server && 'stop' in server) await server.stop();
  }
}
