import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { describeExit } from '../../../model/exit.ts';
import type { Exit } from '../../../model/run.ts';
import { longestTimer, startProcess, type RunningProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import { subjectOptions } from '../../../process/subject.ts';
import { safeName } from '../../../util/names.ts';
import { parseMessage } from '../connection/messages.ts';
import type { ClientObservations, ClientRun } from '../observations.ts';
import { publishExchanges, type RawExchange } from '../publish/exchanges.ts';
import { abridged } from '../publish/shape.ts';
import { checkOf } from '../result-files.ts';
import { crashOf, neverStarted, untestedClient } from '../rules/client.ts';
import type { McpSettings } from '../settings.ts';
import { withSchemaFaults } from './evidence.ts';
import type { MockExchange } from './mock-traffic.ts';
import type { ClientEvent, PreparedSubject } from './suite-process.ts';

/** Lets a few clients run at a time, so that none times out waiting for a core. */
function takeTurns(): (run: () => Promise<Exit>) => Promise<Exit> {
  const waiting: (() => void)[] = [];
  let running = 0;
  let hungInARow = 0;
  function admit() {
    // Hung clients use no core. More are let in after each, or their time limits would add up.
    const limit = (availableParallelism() + 1) * 3 ** hungInARow;
    for (; running < limit && waiting.length > 0; running++) waiting.shift()?.();
  }
  return async (run) => {
    await new Promise<void>((start) => {
      waiting.push(start);
      admit();
    });
    const exit = await run();
    running--;
    hungInARow = exit.timedOut ? hungInARow + 1 : 0;
    admit();
    return exit;
  };
}

/** Anything but an MCP message may hold a code, a token or a secret, so only the names in it are kept. */
function namesOnly(body: string): string {
  const value = parseMessage(body);
  if (!body || (value && 'jsonrpc' in value)) return body;
  return JSON.stringify(abridged(value ?? Object.fromEntries(new URLSearchParams(body)), {}));
}

function exchangeOf({ path, request, response, ...http }: MockExchange): RawExchange {
  const { pathname, searchParams } = new URL(path, 'http://localhost');
  const query =
    searchParams.size > 0 ? `?${[...searchParams.keys()].map((key) => `${key}=…`).join('&')}` : '';
  const events = [...response.matchAll(/^data: ?(.+)$/gm)].map(([, data = '']) => data);
  const bodies = events.length > 0 ? events : [response].filter(parseMessage);
  const { host, ...requestHeaders } = http.requestHeaders;
  return {
    ...http,
    requestHeaders,
    title: parseMessage(request)?.method ? undefined : `${http.httpMethod} ${pathname}${query}`,
    request: namesOnly(request) || undefined,
    // Metadata and errors hold no token.
    responses: http.httpMethod === 'GET' || (http.status ?? 0) >= 400 ? bodies : bodies.map(namesOnly),
    isFixture: true,
    isUnrepeatable: true,
  };
}

/** Runs the client in place of the suite, which would start all copies at once, ignore how they exit, and never stop one. */
export function prepareClient(context: RunContext<McpSettings>, command: string): PreparedSubject {
  const { target, scratch, signal } = context;
  const seen: ClientObservations = { role: 'client', scenarios: {} };
  const clients = new Map<string, RunningProcess>();
  const traffic = new Map<string, RawExchange[]>();
  const inTurn = takeTurns();
  const stopping = new AbortController();
  const options = subjectOptions(context, command);

  async function onClient(event: ClientEvent) {
    const { scenario } = event;
    if (event.kind === 'traffic') {
      const exit = await clients.get(scenario)?.exited;
      if (!exit) return;
      const run: ClientRun = { exit, connected: event.connected };
      const exchanges = event.traffic.map(exchangeOf);
      const crash = crashOf(scenario, run);
      if (crash || exit.timedOut) {
        const last = exchanges.pop() ?? { title: 'Before any request', responses: [] };
        exchanges.push({
          ...last,
          ending: `The client ${describeExit(exit)}.`,
          stderr: clients.get(scenario)?.tail() || undefined,
        });
      }
      if (crash) run.exchanges = publishExchanges(context, `${scenario}.exit`, exchanges.slice(-1));
      seen.scenarios[scenario] = run;
      traffic.set(scenario, exchanges);
      return;
    }
    await inTurn(async () => {
      if (stopping.signal.aborted || signal.aborted) return {};

      const client = startProcess({
        ...options,
        args: [...(options.args ?? []), event.url],
        env: { ...options.env, ...event.variables },
        log: join(scratch, `client-${safeName(scenario)}.log`),
        timeout: target.timeouts.scenario,
      });
      clients.set(scenario, client);
      return client.exited;
    });
  }

  function whyStopped() {
    const [scenario = '', run] = Object.entries<ClientRun>(seen.scenarios)[0] ?? [];
    const override = run && neverStarted(seen) ? untestedClient(run, seen)?.override : undefined;
    if (override?.verdict !== 'blocked') return undefined;
    return { blocked: override.reason, exit: run?.exit, logTail: clients.get(scenario)?.tail() };
  }

  return {
    access: { args: ['client', '--command', 'exit 1', '--timeout', String(longestTimer)] },
    signal,
    onClient,
    observe: async () => (target.witness ? structuredClone(seen) : undefined),
    explain: (scenario, entries) =>
      entries.map((entry) => {
        const all = traffic.get(scenario) ?? [];
        const faulty = withSchemaFaults(entry, all);
        return { check: checkOf(entry), exchanges: faulty.length > 0 ? faulty : all };
      }),
    whyStopped,
    async stop() {
      stopping.abort();
      await Promise.all([...clients.values()].map((client) => client.stop()));
    },
  };
}
