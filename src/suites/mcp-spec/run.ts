import type { CheckFact, ScenarioFact } from '../../model/facts.ts';
import { itemKey, type ItemKind } from '../../model/interface.ts';
import { startProcess, type RunningProcess } from '../../process/process.ts';
import type { Execution, RunContext } from '../../process/runner.ts';
import { subjectOptions } from '../../process/subject.ts';
import { InputError, suggest } from '../../util/problem.ts';
import { Blocked, orBlocked } from '../mcp/connection/blocked.ts';
import { reachHttp } from '../mcp/connection/reach.ts';
import type { Version } from '../mcp/connection/versions.ts';
import { publishExchanges, replaced } from '../mcp/publish/exchanges.ts';
import { checkInheritedSecrets } from '../mcp/publish/inherited-secrets.ts';
import { interfaceOf, offerOf, subjectIn, type Offer } from '../mcp/publish/interface.ts';
import { allRules, checkServer, type CheckOptions } from './check.ts';
import { itemTests, scenarioOf, type Publish } from './facts.ts';
import { inspect } from './json-schema.ts';
import { listings } from './listings.ts';
import { agreesToAnything } from './rules/lifecycle.ts';
import { Server, type Access, type HttpSubject } from './server.ts';
import type { SpecSettings } from './settings.ts';
import type { Observations } from './supported-versions.ts';

/** A server that Verdicts did not start may have other users, so it gets at most 40 requests a second, or 10 if it is remote. */
function pause({ process, isLocal }: HttpSubject): number {
  return process ? 0 : isLocal ? 25 : 100;
}

function serverOf(context: RunContext<SpecSettings>) {
  const { target, signal, addSecret } = context;
  const { stdio, timeouts } = target;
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
  const version = target.protocol as Version;
  const limits = { limit: timeouts.answer, startLimit: timeouts.start };
  const server = new Server({ access, version, signal, addSecret, pause, ...limits });
  return { server, stop: async () => process?.stop(), logTail: () => logTail ?? process?.tail() };
}

/** Starts the server, reads what it offers, and stops it. */
async function readOffer(context: RunContext<SpecSettings>): Promise<Offer | undefined> {
  const { server, stop } = serverOf(context);
  const read = await orBlocked(() => server.session().then(() => listings(server)));
  await server.closeSession().finally(stop);
  return read instanceof Blocked ? undefined : offerOf(server.version, server);
}

function refuseUnknownScenario(options: CheckOptions) {
  const ids = allRules(options).map(({ rule }) => rule.id);
  if (options.only === undefined || ids.includes(options.only)) return;
  throw new InputError({
    message: `mcp-spec has no scenario "${options.only}"`,
    hint: suggest(options.only, ids),
  });
}

/** Hides the URIs of listed resources, which may be private. An error message may quote any of them. */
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
  const { target, scenario } = context;
  const { timeouts, calls = [] } = target;
  const options = { calls, callLimit: timeouts.scenario, only: scenario };
  refuseUnknownScenario(options);

  const { server, stop, logTail } = serverOf(context);
  const { version } = server;
  context.progress('checking the specification’s rules');
  // Loads the schema validator, which is slow, while the server starts.
  setImmediate(inspect, {}, version);
  const { outcomes, stopped } = await checkServer(server, options).finally(stop);
  if (scenario !== undefined && outcomes.length === 0)
    throw new InputError({ message: `"${scenario}" does not apply to this server at ${version}` });

  const offer = server.hadSession ? offerOf(version, server) : undefined;
  const { publishing, notices } = await checkInheritedSecrets(context, offer, readOffer);
  const publish: Publish = (name, exchanges) => publishExchanges(publishing, name, exchanges);
  const scenarios = outcomes.map((outcome) => scenarioOf(outcome, server, publish, scenario !== undefined));
  const tests = itemTests(outcomes);
  const testsOf = (kind: ItemKind, name: string) => tests.get(itemKey({ kind, name })) ?? [];
  return {
    facts: {
      scenarios: target.listResources ? scenarios : withoutAddresses(scenarios, server),
      interface: offer && interfaceOf(publishing.target, offer, testsOf),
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
      notices,
      subject: subjectIn(server.handshakeResult),
    },
    logTail: stopped && logTail(),
  };
}
