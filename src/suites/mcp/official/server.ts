import type { RecordedReason } from '../../../model/verdict.ts';
import { longestTimer } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import type { RawExchange } from '../connection/exchange.ts';
import { probe, refusesUnknown } from '../connection/listing.ts';
import { reachServer, type ReachedServer } from '../connection/reach.ts';
import { toolGuard } from '../connection/tool-guard.ts';
import type { ServerObservations, Traffic } from '../observations.ts';
import type { Entry } from '../result-files.ts';
import { httpScenario } from '../rules/server.ts';
import type { McpSettings } from '../settings.ts';
import type { Build } from './bundle.ts';
import {
  crashCheck,
  explainChecks,
  lastWords,
  lossCheck,
  pagingChecks,
  strayOutputCheck,
  type Explained,
} from './evidence.ts';
import type { PreparedSubject } from './suite-process.ts';
import { startWitness, type Witnessed } from './witness.ts';

const maxOverdueInARow = 3;

const keepsHanging: RecordedReason = {
  code: 'timed-out',
  detail: `The server left requests unanswered in ${maxOverdueInARow} scenarios in a row, so the run was stopped.`,
};

function suiteArguments({ target }: RunContext, build: Build, url: URL): string[] {
  const limit = String(Math.min(target.timeouts.scenario, longestTimer));
  return ['server', '--url', url.href, ...(build.limitsScenarios ? ['--timeout', limit] : [])];
}

function withoutWitness(
  context: RunContext<McpSettings>,
  build: Build,
  { endpoint: { url }, stop }: ReachedServer,
): PreparedSubject {
  return {
    suiteOptions: {
      args: suiteArguments(context, build, url),
      host: url.hostname.replace(/^\[|\]$/g, ''),
      signal: context.signal,
    },
    observe: async () => undefined,
    explain: (scenario, entries) => explainChecks(scenario, entries, []),
    trouble: () => undefined,
    stop,
  };
}

/** Methods that gave a result for a name which the server does not list. */
function servedUnlisted(scenarios: Record<string, Traffic>): Set<string> {
  const requests = Object.values(scenarios).flatMap((traffic) => traffic.requests);
  const served = requests.filter(({ listed, answer }) => listed === false && answer === 'result');
  return new Set(served.map(({ method }) => method).filter((method) => /\/(?:call|get|read)$/.test(method)));
}

/** A server that could not be tested, and the exchanges that show why. */
export interface UnreachedServer extends AbsentSubject {
  exchanges?: RawExchange[];
}

/** Over stdio, the HTTP in an exchange is the bridge's and not the server's. */
function onTransport(exchange: RawExchange, reach: ReachedServer['reach']): RawExchange {
  const { httpMethod, requestHeaders, status, responseHeaders, ...messages } = exchange;
  return reach === 'stdio' ? messages : exchange;
}

async function withWitness(
  context: RunContext<McpSettings>,
  build: Build,
  server: ReachedServer,
): Promise<PreparedSubject | UnreachedServer> {
  const { target } = context;
  const { endpoint, reach } = server;
  const stopping = new AbortController();
  const signal = AbortSignal.any([context.signal, stopping.signal]);
  const timeLimit = { limit: target.timeouts.answer, signal };
  context.progress('asking the server what it offers');
  const asked: RawExchange[] = [];
  endpoint.record = (exchange) => asked.push(exchange);
  const profile = await probe(endpoint, timeLimit);
  endpoint.record = undefined;
  if ('code' in profile) {
    const absent = await server.explain(profile);
    // The handshake, or else the listing that got no answer.
    const exchange = asked.find(({ status }) => absent.exit && (status ?? 502) === 502) ?? asked[0];
    const strays = strayOutputCheck([...(server.strayLines ?? [])]).flatMap(({ exchanges }) => exchanges);
    const exchanges = exchange ? [{ ...onTransport(exchange, reach), ...lastWords(absent) }, ...strays] : [];
    return { ...absent, exchanges };
  }
  const { capabilities, tools, pagesTools, subject, pagingFaults } = profile;

  let running: string | undefined;
  let lostIn: string | undefined;
  let trouble: AbsentSubject | undefined;
  async function onLost(reason: RecordedReason) {
    lostIn ??= running;
    trouble ??= await server.explain(reason);
    stopping.abort();
    return trouble.blocked;
  }
  const { fixtures } = build;
  const witness = await startWitness({
    ...{ endpoint, profile, timeLimit, onLost },
    isRemote: reach === 'remote',
    guard: toolGuard(profile, fixtures, target.allowTools),
    scenarioLimit: Math.min(target.timeouts.scenario, longestTimer / 2),
  });
  const refusals = new Map<string, boolean>();

  // Each stray line counts against the scenario that was running when it first appeared, or else the first one.
  const strayLines = new Map<string, string[]>();
  async function settle() {
    const seen = await witness.settle();
    const known = [...strayLines.values()].flat();
    const fresh = [...(server.strayLines ?? [])].filter((line) => !known.includes(line));
    if (running) strayLines.set(running, [...(strayLines.get(running) ?? []), ...fresh]);
    return seen;
  }

  function asSeen({ exchange, request }: Pick<Witnessed, 'exchange' | 'request'>): RawExchange {
    const { name = '', listed, answer } = request ?? {};
    // A server that answers any name may answer with real content.
    const isFixture = (fixtures.has(name) || name.startsWith('test://')) && (listed || answer !== 'result');
    return { ...onTransport(exchange, reach), isFixture };
  }

  function explain(scenario: string, entries: Entry[]): Explained[] {
    const log = (witness.logs.get(scenario) ?? [])
      .filter(({ exchange }) => reach !== 'stdio' || exchange.request)
      .map((each) => ({ ...each, exchange: asSeen(each) }));
    const loss = scenario === lostIn ? trouble : undefined;
    const crash = loss ? crashCheck(log, loss) : [];
    const last = log.at(-1);
    if (loss && last && crash.length === 0) last.exchange = { ...last.exchange, ...lastWords(loss) };
    const pages = asked.map((exchange) => asSeen({ exchange }));
    return [
      ...explainChecks(scenario, entries, log),
      ...crash,
      ...(loss && entries.length === 0 && crash.length === 0 ? lossCheck(log, loss) : []),
      ...strayOutputCheck(strayLines.get(scenario) ?? []),
      ...pagingChecks(scenario, pagingFaults, pages),
    ];
  }

  async function begin(scenario: string) {
    const latest = Object.values(await settle()).slice(-maxOverdueInARow);
    const overdue = latest.filter(({ requests }) => requests.some(({ answer }) => answer === 'overdue'));
    if (overdue.length === maxOverdueInARow) await onLost(keepsHanging);
    // server-initialize opens a second session only to look at its HTTP header.
    await server.betweenScenarios?.(httpScenario.test(scenario) || scenario === 'server-initialize');
    if (!signal.aborted) witness.begin((running = scenario));
  }

  async function observe(): Promise<ServerObservations> {
    const scenarios = structuredClone(await settle());
    await server.betweenScenarios?.();
    for (const method of servedUnlisted(scenarios)) {
      if (!refusals.has(method)) refusals.set(method, await refusesUnknown(endpoint, method, timeLimit));
    }
    return {
      role: 'server',
      reach,
      capabilities,
      fixtures: tools?.filter((name) => fixtures.has(name)),
      pagesTools,
      refusesUnknown: [...refusals].flatMap(([method, refuses]) => (refuses ? method : [])),
      scenarios,
    };
  }

  return {
    // A redirect must not lead the suite around the witness.
    suiteOptions: {
      args: suiteArguments(context, build, witness.url),
      ports: [Number(witness.url.port)],
      signal,
      begin,
    },
    subject,
    answers: profile.answers,
    observe,
    explain,
    trouble: () => trouble,
    async stop() {
      stopping.abort();
      witness.close();
      await server.stop();
    },
  };
}

export async function prepareServer(
  context: RunContext<McpSettings>,
  build: Build,
  protocol: string,
): Promise<PreparedSubject | UnreachedServer> {
  const server = await reachServer(context, protocol);
  if ('blocked' in server) {
    const start = { title: 'Starting the server', responses: [], ...lastWords(server) };
    return { ...server, exchanges: start.stderr ? [start] : [] };
  }
  if (!context.target.witness) return withoutWitness(context, build, server);
  let prepared: PreparedSubject | AbsentSubject | undefined;
  try {
    return (prepared = await withWitness(context, build, server));
  } finally {
    if (!prepared || 'blocked' in prepared) await server.stop();
  }
}
