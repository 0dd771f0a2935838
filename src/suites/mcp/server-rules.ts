import type { CheckFact } from '../../model/facts.ts';
import { notOnLocalhost, wantsWorkingTool } from './file-rules.ts';
import { needsOf } from './needs.ts';
import type { SeenRequest, ServerObservations, Traffic } from './observations.ts';
import { block, fail, schemaCheck, setAside, type Correction } from './ruling.ts';

// What follows from watching a server.

const httpScenario = /^(?:dns-|http-|server-sse-|server-session-|tasks-request-headers$)/;
const httpCheck = /^sep-2575-http-|-http-400$|^server-session-/;
const testsTheBridge = 'It tests HTTP, and the server speaks over stdio.';

/** Why a whole scenario says nothing about the server. */
export function missedServer(
  scenario: string,
  { requests, negotiated, lost }: Traffic,
  { reach }: ServerObservations,
): Correction | undefined {
  if (lost) return block(lost.code, lost.detail);
  if (reach === 'stdio' && httpScenario.test(scenario)) return block('not-applicable', testsTheBridge);
  if (reach === 'remote' && scenario.startsWith('dns-')) return notOnLocalhost;
  if (negotiated) return block('version-not-served', `The server agreed on version ${negotiated} instead.`);
  // Either status is a fair way to turn down a foreign host.
  const refused = scenario.startsWith('dns-')
    ? undefined
    : requests.find(({ status }) => status === 401 || status === 403);
  if (refused)
    return block('unauthorized', `The server answered ${refused.method} with HTTP ${refused.status}.`);
  const limited = requests.find(({ status }) => status === 429);
  if (limited)
    return block('subject-unreachable', `The server answered ${limited.method} with HTTP 429, a rate limit.`);
  const overdue = requests.find(({ answer }) => answer === 'overdue');
  return overdue && block('timed-out', `The server did not answer ${describe(overdue)} in time.`);
}

export function bridgedPart({ id }: CheckFact, { reach }: ServerObservations): Correction | undefined {
  return reach === 'stdio' && httpCheck.test(id) ? setAside(testsTheBridge) : undefined;
}

function describe({ method, name }: SeenRequest): string {
  return name ? `${method} for ${name}` : method;
}

function isAbsent({ method, listed, answer }: SeenRequest, server: ServerObservations): boolean {
  if (listed !== false) return false;
  if (answer !== 'result') return true;
  // A fixture may work without being listed. Its result proves that only if an unknown name gets none.
  return /\/(?:call|get|read)$/.test(method) && !server.refusesUnknown.includes(method);
}

function missing(method: string, name: string | undefined): Correction {
  const kind = method.startsWith('tools/') ? 'tool' : method.startsWith('resources/') ? 'resource' : 'prompt';
  return block('missing-fixture', `The server does not list the ${kind} ${name}.`);
}

export const schemaTool = 'json_schema_2020_12_tool';
const foundNoTool = /^Tool '\w+' not found\. Available|^Not testable: server exposes no tool /;
const heardNothing = /^Failed to (?:open|receive) |failed to (?:yield|return) |but no notifications/;

/** Why one check could not test the server, or why it found more than the suite says. */
export function unmetNeed(
  scenario: string,
  check: CheckFact,
  traffic: Traffic,
  server: ServerObservations,
): Correction | undefined {
  // An invalid message is a defect whatever it was an answer to.
  if (check.id === schemaCheck) return undefined;
  const { capabilities, requests } = needsOf(scenario, check, traffic.requests);
  const undeclared = capabilities.find((capability) => !server.capabilities.includes(capability));
  if (undeclared) return block('capability-not-declared', `The server does not declare ${undeclared}.`);
  const held = requests.find(({ answer }) => answer === 'held');
  if (held) return block('would-call-real-tool', `The suite would have called ${held.name}.`);
  const absent = requests.find((request) => isAbsent(request, server));
  if (absent) return missing(absent.method, absent.name);
  if (scenario === 'json-schema-2020-12' && server.fixtures?.includes(schemaTool) === false) {
    return missing('tools/list', schemaTool);
  }
  if (server.pagesTools && foundNoTool.test(check.message ?? '')) {
    return block(
      'not-testable',
      'The suite looks for its tool on the first page only, and the server has more.',
    );
  }

  // This scenario reads each stream for about a second, which a distant or busy server can miss.
  const late = scenario === 'server-stateless' && requests.find((request) => request.late);
  if (late && heardNothing.test(check.message ?? '')) {
    return block('timed-out', `The suite stopped listening before the server answered ${describe(late)}.`);
  }

  const broken = requests.find(({ listed, answer }) => listed && answer.endsWith('error'));
  if (!broken) return undefined;
  const { id, outcome, details } = check;
  const wasAccepted =
    outcome === 'success' && (details?.notFound || (wantsWorkingTool(id) && details?.isError));
  const wasExcused = details?.untestable && scenario === 'server-stateless';
  return wasAccepted || wasExcused
    ? fail(`The server lists ${broken.name}, and answered it with an error.`)
    : undefined;
}
