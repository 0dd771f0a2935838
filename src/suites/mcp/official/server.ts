import type { RecordedReason } from '../../../model/verdict.ts';
import { longestTimer } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { probe, refusesUnknown } from '../connection/listing.ts';
import { reachServer, type ReachedServer } from '../connection/reach.ts';
import { toolGuard } from '../connection/tool-guard.ts';
import type { ServerObservations, Traffic } from '../observations.ts';
import type { McpSettings } from '../settings.ts';
import { fixtureNames, type Build } from './install.ts';
import type { PreparedSubject } from './suite-process.ts';
import { startWitness } from './witness.ts';

const maxOverdueInARow = 3;

const keepsHanging: RecordedReason = {
  code: 'timed-out',
  detail: `The server left requests unanswered in ${maxOverdueInARow} scenarios in a row, so the run was stopped.`,
};

function suiteArguments({ target }: RunContext, build: Build, url: URL): string[] {
  const limit = String(Math.min(target.timeouts.scenario, longestTimer));
  return [
    'server',
    '--url',
    url.href,
    ...(build.source.includes('scenario-timeout') ? ['--timeout', limit] : []),
  ];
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

async function withWitness(
  context: RunContext<McpSettings>,
  build: Build,
  server: ReachedServer,
): Promise<PreparedSubject | AbsentSubject> {
  const { target } = context;
  const { endpoint, reach } = server;
  const stopping = new AbortController();
  const signal = AbortSignal.any([context.signal, stopping.signal]);
  const timeLimit = { limit: target.timeouts.answer, signal };
  context.progress('asking the server what it offers');
  const profile = await probe(endpoint, timeLimit);
  if ('code' in profile) return server.explain(profile);
  const { capabilities, tools, pagesTools, subject } = profile;

  let trouble: AbsentSubject | undefined;
  async function onLost(reason: RecordedReason) {
    trouble ??= await server.explain(reason);
    stopping.abort();
    return trouble.blocked;
  }
  const fixtures = fixtureNames(build);
  const witness = await startWitness({
    ...{ endpoint, profile, timeLimit, onLost },
    isRemote: reach === 'remote',
    guard: toolGuard(profile, fixtures, target.allowTools),
    scenarioLimit: Math.min(target.timeouts.scenario, longestTimer / 2),
  });
  const refusals = new Map<string, boolean>();

  async function begin(scenario: string) {
    const latest = Object.values(await witness.settle()).slice(-maxOverdueInARow);
    const overdue = latest.filter(({ requests }) => requests.some(({ answer }) => answer === 'overdue'));
    if (overdue.length === maxOverdueInARow) await onLost(keepsHanging);
    await server.betweenScenarios?.();
    if (!signal.aborted) witness.begin(scenario);
  }

  async function observe(): Promise<ServerObservations> {
    const scenarios = structuredClone(await witness.settle());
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
    observe,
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
): Promise<PreparedSubject | AbsentSubject> {
  const server = await reachServer(context, protocol);
  if ('blocked' in server) return server;
  if (!context.target.witness) return withoutWitness(context, build, server);
  let prepared: PreparedSubject | AbsentSubject | undefined;
  try {
    return (prepared = await withWitness(context, build, server));
  } finally {
    if (!prepared || 'blocked' in prepared) await server.stop();
  }
}
