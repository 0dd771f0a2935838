import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Exit } from '../../../model/run.ts';
import { longestTimer, startProcess, type RunningProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import { subjectOptions } from '../../../process/subject.ts';
import { safeName } from '../../../util/names.ts';
import type { ClientObservations, ClientRun } from '../observations.ts';
import { neverStarted, untestedClient } from '../rules/client.ts';
import type { McpSettings } from '../settings.ts';
import type { ClientQuestion, PreparedSubject } from './suite-process.ts';

/** Lets a few clients run at a time, so that none times out waiting for a core. */
function takeTurns(): (run: () => Promise<Exit>) => Promise<Exit> {
  const waiting: (() => void)[] = [];
  let running = 0;
  let hungInARow = 0;
  function admit() {
    // Clients that hang use no core, and would otherwise take their whole time limit one after another.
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

/** Runs the client for the suite, which would start all at once, ignore how they end, and wait for a hung one. */
export function prepareClient(context: RunContext<McpSettings>, command: string): PreparedSubject {
  const { target, scratch, signal } = context;
  const seen: ClientObservations = { role: 'client', scenarios: {} };
  const clients = new Map<string, RunningProcess>();
  const inTurn = takeTurns();
  const stopping = new AbortController();
  const options = subjectOptions(context, command);

  async function onClient(question: ClientQuestion) {
    const { scenario } = question;
    if (question.kind === 'visit') {
      const exit = await clients.get(scenario)?.exited;
      if (exit) seen.scenarios[scenario] = { exit, connected: question.connected };
      return;
    }
    await inTurn(async () => {
      if (stopping.signal.aborted || signal.aborted) return {};

      const client = startProcess({
        ...options,
        args: [...(options.args ?? []), question.url],
        env: { ...options.env, ...question.variables },
        log: join(scratch, `client-${safeName(scenario)}.log`),
        timeout: target.timeouts.scenario,
      });
      clients.set(scenario, client);
      return client.exited;
    });
  }

  function trouble() {
    const [scenario = '', run] = Object.entries<ClientRun>(seen.scenarios)[0] ?? [];
    const ruling = run && neverStarted(seen) ? untestedClient(run, seen)?.ruling : undefined;
    if (ruling?.verdict !== 'blocked') return undefined;
    return { blocked: ruling.reason, exit: run?.exit, logTail: clients.get(scenario)?.tail() };
  }

  return {
    suiteOptions: {
      args: ['client', '--command', 'client', '--timeout', String(longestTimer)],
      signal,
      onClient,
    },
    observe: async () => (target.witness ? structuredClone(seen) : undefined),
    trouble,
    async stop() {
      stopping.abort();
      await Promise.all([...clients.values()].map((client) => client.stop()));
    },
  };
}
