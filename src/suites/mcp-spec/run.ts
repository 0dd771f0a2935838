import type { CheckFact, ScenarioFact } from '../../model/facts.ts';
import { itemKey, type ItemKind } from '../../model/interface.ts';
import { startProcess, type RunningProcess } from '../../process/process.ts';
import type { Execution, RunContext } from '../../process/runner.ts';
import { subjectOptions } from '../../process/subject.ts';
import { InputError, suggest } from '../../util/problem.ts';
import { Blocked } from '../mcp/connection/blocked.ts';
import { reachHttp } from '../mcp/connection/reach.ts';
import type { Version } from '../mcp/connection/versions.ts';
import { publishExchanges, replaced } from '../mcp/publish/exchanges.ts';
import { interfaceOf, offerOf, subjectIn } from '../mcp/publish/interface.ts';
import { allRules, checkServer, type CheckOptions } from './check.ts';
import { Server, type Access, type HttpSubject } from './client/server.ts';
import { itemTests, scenarioOf, type Publish } from './facts.ts';
import { agreesToAnything } from './rules/lifecycle.ts';
import type { SpecSettings } from './settings.ts';
import type { Observations } from './supported-versions.ts';

/** A server that Verdicts did not start may have other users, so it gets at most 40 requests a second, or 10 if it is remote. */
function pause({ process, isLocal }: HttpSubject): number {
  return process ? 0 : isLocal ? 25 : 100;
}

function accessOf(context: RunContext<SpecSettings>) {
  const { stdio } = context.target;
  let process: RunningProcess | undefined;
  let logTail: string | undefined;
  const spawn = (command: string) =>
    (process = startProcess({ ...subjectOptions(context, command), pipes: true }));
  async function reach(): Promise<HttpSubject> {
    await process?.stop();
    const reached = await reachHttp(context);
    if ('blocked' in reached) {
      logTail = reached.logTail;
      throw new Blocked(reached.blocked.code, reached.blocked.detail);
    }
    process = reached.process;
    return { ...reached.endpoint, isLocal: reached.reach === 'localhost', process };
  }
  const access: Access = stdio ? { spawn: () => spawn(stdio) } : { reach };
  return { access, stop: async () => process?.stop(), logTail: () => logTail ?? process?.tail() };
}

function refuseUnknownScenario(options: CheckOptions) {
  const ids = allRules(options).map(({ rule }) => rule.id);
  if (options.only === undefined || ids.includes(options.only)) return;
  throw new InputError({
    message: `mcp-spec has no scenario "${options.only}"`,
    hint: suggest(options.only, ids),
  });
}

/** An error may quote the URI of the resource that was asked for, or of all that there are. Those may be private. */
function withoutAddresses(scenarios: ScenarioFact[], { listings }: Server): ScenarioFact[] {
  const uris = listings
    .flatMap(({ kind, items }) => (kind === 'resource' ? items.map(({ name }) => name) : []))
    // Text with no scheme could be any word. The longest go first, since one URI may begin another.
    .filter((uri) => /^[\w+.-]+:./.test(uri))
    .sort((a, b) => b.length - a.length);
  const hasPassed = ({ outcome, exchanges }: CheckFact) => outcome === 'success' && !exchanges;
  return scenarios.map((scenario) =>
    // For this rule, the URI is the offending part.
    scenario.id === 'resources-uris' || scenario.checks.every(hasPassed)
      ? scenario
      : replaced(scenario, uris, '[address]'),
  );
}

/** Whether the server took up this version, turned it down, or gave no answer that is about versions. */
function openingOf(
  { handshake, handshakeResult }: Server,
  stopped: Blocked | undefined,
): Observations['opening'] {
  const code = stopped?.reason.code;
  if (code === 'version-not-served') return 'declined';
  if (handshakeResult) return 'accepted';
  return handshake?.response && code === 'subject-unreachable' ? 'declined' : 'failed';
}

export async function runSpec(context: RunContext<SpecSettings>): Promise<Execution> {
  const { target, signal, scenario, addSecret } = context;
  const { timeouts, calls = [] } = target;
  const version = target.protocol as Version;
  const options = { calls, callLimit: timeouts.scenario, only: scenario };
  refuseUnknownScenario(options);

  const { access, stop, logTail } = accessOf(context);
  const server = new Server({
    access,
    version,
    signal,
    addSecret,
    pause,
    limit: timeouts.answer,
    startLimit: timeouts.start,
  });
  context.progress('checking the specification’s rules');
  const { outcomes, stopped } = await checkServer(server, options).finally(stop);
  if (scenario !== undefined && outcomes.length === 0)
    throw new InputError({ message: `"${scenario}" does not apply to this server at ${version}` });

  const publish: Publish = (name, exchanges) => publishExchanges(context, name, exchanges);
  const scenarios = outcomes.map((outcome) => scenarioOf(outcome, server, publish, scenario !== undefined));
  const tests = itemTests(outcomes);
  const testsOf = (kind: ItemKind, name: string) => tests.get(itemKey({ kind, name })) ?? [];
  return {
    facts: {
      scenarios: target.listResources ? scenarios : withoutAddresses(scenarios, server),
      interface: server.hadSession ? interfaceOf(target, offerOf(version, server), testsOf) : undefined,
      observations: { agreesToAnything: agreesToAnything(server), opening: openingOf(server, stopped) },
    },
    expected: outcomes.map(({ rule, area, level }) => ({
      id: rule.id,
      group: area,
      scored: level === 'must',
    })),
    provenance: {
      role: 'server',
      transport: server.transport,
      blocked: stopped?.reason,
      subject: subjectIn(server.handshakeResult),
    },
    logTail: stopped && logTail(),
  };
}
