import type { RecordedReason } from '../../../model/verdict.ts';
import { longestTimer } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { Blocked } from '../connection/blocked.ts';
import type { LocalServer } from '../connection/listen.ts';
import { distinctItems, type Listing } from '../connection/listing.ts';
import { readProfile, refusesUnknown } from '../connection/profile.ts';
import type { ReachedServer } from '../connection/reach.ts';
import { toolGuard } from '../connection/tool-guard.ts';
import type { ServerObservations, Traffic } from '../observations.ts';
import { toRaw, type RawExchange } from '../publish/exchanges.ts';
import { offerOf } from '../publish/interface.ts';
import type { Entry } from '../result-files.ts';
import { httpScenario } from '../rules/server.ts';
import type { McpSettings } from '../settings.ts';
import type { Build } from './bundle.ts';
import { explainChecks, type Explained } from './evidence.ts';
import { crashCheck, exitDetails, lossCheck, pagingChecks, strayOutputCheck } from './own-checks.ts';
import type { PreparedSubject } from './suite-process.ts';
import { startWitness, type Witnessed } from './witness.ts';

const maxOverdueInARow = 3;

const keepsHanging: RecordedReason = {
  code: 'timed-out',
  detail: `The server left requests unanswered in ${maxOverdueInARow} scenarios in a row, so the run was stopped.`,
};

function hasToolsAfterFirstPage(listing: Listing): boolean {
  return listing.kind === 'tool' && distinctItems(listing).some(({ page }) => page !== listing.pages[0]);
}

/** Methods that gave a result for a name which the server does not list. */
function servedUnlisted(scenarios: Record<string, Traffic>): Set<string> {
  const requests = Object.values(scenarios).flatMap((traffic) => traffic.requests);
  const served = requests.filter(({ listed, answer }) => listed === false && answer === 'result');
  return new Set(served.map(({ method }) => method).filter((method) => /\/(?:call|get|read)$/.test(method)));
}

/** A server that could not be tested, and the exchanges that show why. */
export interface UnreachedServer extends AbsentSubject {
  exchanges: RawExchange[];
}

/** Over stdio, the HTTP in an exchange is the bridge's and not the server's. */
function onTransport(exchange: RawExchange, reach: ReachedServer['reach']): RawExchange {
  const { httpMethod, requestHeaders, status, responseHeaders, ...messages } = exchange;
  return reach === 'stdio' ? messages : exchange;
}

async function notAnswering(server: ReachedServer, { reason, exchanges }: Blocked): Promise<UnreachedServer> {
  const absent = await server.explain(reason);
  const asked = exchanges.map((each) => ({
    ...onTransport(toRaw(each), server.reach),
    ...exitDetails(absent),
  }));
  const strays = strayOutputCheck([...(server.bridge?.strayLines ?? [])]).flatMap((check) => check.exchanges);
  return { ...absent, exchanges: [...asked, ...strays] };
}

/** Puts the witness in front of a server that has started. */
export async function withWitness(
  context: RunContext<McpSettings>,
  { fixtures }: Build,
  version: string,
  server: ReachedServer,
  local: LocalServer,
): Promise<Omit<PreparedSubject, 'access'> | UnreachedServer> {
  const { target } = context;
  const { endpoint, reach, bridge } = server;
  const stopping = new AbortController();
  const signal = AbortSignal.any([context.signal, stopping.signal]);
  const client = { endpoint, version, limit: target.timeouts.answer, signal };
  context.progress('asking the server what it offers');
  const profile = await readProfile(client);
  if (profile instanceof Blocked) return notAnswering(server, profile);

  const { capabilities, listings, names } = profile;

  let running: string | undefined;
  let lostIn: string | undefined;
  let loss: AbsentSubject | undefined;
  async function onLost(reason: RecordedReason) {
    lostIn ??= running;
    loss ??= await server.explain(reason);
    stopping.abort();
    return loss.blocked;
  }
  const witness = startWitness({
    local,
    client,
    profile,
    onLost,
    isRemote: reach === 'remote',
    guard: toolGuard(names.tool, fixtures, target.allowTools),
    scenarioLimit: Math.min(target.timeouts.scenario, longestTimer / 2),
  });
  const refusals = new Map<string, boolean>();

  // A stray line counts against the scenario in which it first appeared. One from start-up counts against the first.
  const strayLines = new Map<string, string[]>();
  async function endScenario() {
    const seen = await witness.endScenario();
    const known = [...strayLines.values()].flat();
    const fresh = [...(bridge?.strayLines ?? [])].filter((line) => !known.includes(line));
    if (running) strayLines.set(running, [...(strayLines.get(running) ?? []), ...fresh]);
    return seen;
  }

  function toShow({ exchange, request }: Witnessed): RawExchange {
    const { name = '', listed, answer } = request ?? {};
    // A result for a name that is not listed may be real content, from a server that answers any name.
    const isFixture = (fixtures.has(name) || name.startsWith('test://')) && (listed || answer !== 'result');
    return { ...onTransport(exchange, reach), isFixture };
  }

  function explain(scenario: string, entries: Entry[]): Explained[] {
    const log = (witness.logs.get(scenario) ?? [])
      .filter(({ exchange }) => reach !== 'stdio' || exchange.request)
      .map((each) => ({ ...each, exchange: toShow(each) }));
    const lost = scenario === lostIn ? loss : undefined;
    const crash = lost ? crashCheck(log, lost) : [];
    const last = log.at(-1);
    if (lost && last && crash.length === 0) last.exchange = { ...last.exchange, ...exitDetails(lost) };
    return [
      ...explainChecks(scenario, entries, log),
      ...crash,
      ...(lost && entries.length === 0 && crash.length === 0 ? lossCheck(log, lost) : []),
      ...strayOutputCheck(strayLines.get(scenario) ?? []),
      ...pagingChecks(scenario, listings, (page) => onTransport(toRaw(page), reach)),
    ];
  }

  async function beforeScenario(scenario: string) {
    const latest = Object.values(await endScenario()).slice(-maxOverdueInARow);
    const overdue = latest.filter(({ requests }) => requests.some(({ answer }) => answer === 'overdue'));
    if (overdue.length === maxOverdueInARow) await onLost(keepsHanging);
    // server-initialize opens a second session only to look at its HTTP header.
    await bridge?.endSessions(httpScenario.test(scenario) || scenario === 'server-initialize');
    if (!signal.aborted) witness.begin((running = scenario));
  }

  async function observe(): Promise<ServerObservations> {
    const scenarios = structuredClone(await endScenario());
    await bridge?.endSessions();
    for (const method of servedUnlisted(scenarios)) {
      if (!refusals.has(method)) refusals.set(method, await refusesUnknown(client, method));
    }
    return {
      role: 'server',
      reach,
      capabilities,
      fixtures: names.tool?.filter((name) => fixtures.has(name)),
      pagesTools: listings.some(hasToolsAfterFirstPage) || undefined,
      refusesUnknown: [...refusals].flatMap(([method, refuses]) => (refuses ? method : [])),
      scenarios,
    };
  }

  return {
    signal,
    offer: offerOf(version, profile),
    beforeScenario,
    observe,
    explain,
    whyStopped: () => loss,
    async stop() {
      stopping.abort();
      witness.close();
      local.close();
      await server.stop();
    },
  };
}
