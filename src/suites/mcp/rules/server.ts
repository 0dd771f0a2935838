import type { CheckFact } from '../../../model/facts.ts';
import { refusalCode } from '../connection/blocked.ts';
import type { SeenRequest, ServerObservations, Traffic } from '../observations.ts';
import { block, fail, notApplicable, schemaCheck, type Correction } from './correction.ts';
import { notOnLocalhost, wantsWorkingTool } from './files.ts';
import { says } from './wording.ts';

// Rules that use what the witness saw of a server.

const capabilityOfMethod: [RegExp, string][] = [
  [/^resources\/(?:un)?subscribe$/, 'resources.subscribe'],
  [/^resources\//, 'resources'],
  [/^tools\//, 'tools'],
  [/^prompts\//, 'prompts'],
  [/^logging\//, 'logging'],
  [/^completion\//, 'completions'],
];

const extensionOfScenario: [RegExp, string][] = [
  [/^tasks-/, 'extensions.io.modelcontextprotocol/tasks'],
  [/^sep-2640-/, 'extensions.io.modelcontextprotocol/skills'],
];

/** The tool behind each check of `server-stateless` that has one. The others test the protocol alone. */
const statelessTools: [RegExp, string][] = [
  [/-rejects-undeclared-capability$|-missing-capability-http-400$/, 'test_missing_capability'],
  [/-no-independent-requests-on-stream$/, 'test_streaming_elicitation'],
  [/-no-log-without-loglevel$/, 'test_logging_tool'],
  [/-honors-notification-filter$|-sends-tools-list-changed-/, 'test_trigger_tool_change'],
  [/-sends-prompts-list-changed-/, 'test_trigger_prompt_change'],
];

/** The first value whose pattern matches, as a list of one or none. */
function lookUp(table: [RegExp, string][], key: string): string[] {
  return table.flatMap(([pattern, value]) => (pattern.test(key) ? value : [])).slice(0, 1);
}

/** The requests that a check depends on. That is all of them, unless only some of its scenario's checks need a fixture. */
export function requestsBehind(
  scenario: string,
  { id, name = '' }: CheckFact,
  all: SeenRequest[],
): SeenRequest[] {
  switch (scenario) {
    case 'server-stateless':
      return all.filter(({ method, name: tool = '' }) =>
        method === 'subscriptions/listen'
          ? /subscription|notification-filter/.test(id)
          : lookUp(statelessTools, id).includes(tool),
      );
    case 'caching':
      return all.filter(({ method }) => id === `sep-2549-${method.replaceAll('/', '-')}-caching-hints`);
    case 'http-header-validation':
      return all.filter(({ method }) => method !== 'tools/call' || /NameHeader|Whitespace/.test(name));
    case 'input-required-result-unsupported-methods':
    case 'server-session-lifecycle':
      return [];
    case 'sep-2164-resource-not-found':
      // It asks for an absent resource on purpose.
      return all.map(({ method, answer }) => ({ method, answer }));
    default:
      return all;
  }
}

/** The capabilities that a server must declare for a check to test it. */
function capabilitiesBehind(scenario: string, check: CheckFact, requests: SeenRequest[]): string[] {
  return [
    ...lookUp(extensionOfScenario, scenario),
    ...requests.flatMap(({ method }) => lookUp(capabilityOfMethod, method)),
    ...(check.id === 'sep-2549-resources-read-caching-hints' ? ['resources'] : []),
  ];
}

export const httpScenario = /^(?:dns-|http-|server-sse-|server-session-|tasks-request-headers$)/;
const httpCheck = /^sep-2575-http-|-http-400$|^server-session-/;
const testsTheBridge = 'It tests HTTP, and the server speaks over stdio.';

/** Why a whole scenario says nothing about the server. */
export function untestedServer(
  scenario: string,
  { requests, negotiated, lost }: Traffic,
  { reach }: ServerObservations,
): Correction | undefined {
  if (lost) return block(lost.code, lost.detail);
  if (reach === 'stdio' && httpScenario.test(scenario)) return block('not-applicable', testsTheBridge);
  if (reach === 'remote' && scenario.startsWith('dns-')) return notOnLocalhost;
  if (negotiated) return block('version-not-served', `The server agreed on version ${negotiated} instead.`);
  for (const { method, status } of requests) {
    const code = refusalCode(status);
    // 401 and 403 are proper ways to turn down a foreign host.
    if (!code || (code === 'unauthorized' && scenario.startsWith('dns-'))) continue;
    return block(code, `The server answered ${method} with HTTP ${status}.`);
  }
  const overdue = requests.find(({ answer }) => answer === 'overdue');
  return overdue && block('timed-out', `The server did not answer ${describeRequest(overdue)} in time.`);
}

export function httpCheckOverStdio({ id }: CheckFact, { reach }: ServerObservations): Correction | undefined {
  return reach === 'stdio' && httpCheck.test(id) ? notApplicable(testsTheBridge) : undefined;
}

export function describeRequest({ method, name }: SeenRequest): string {
  return name ? `${method} for ${name}` : method;
}

function isAbsent({ method, listed, answer }: SeenRequest, server: ServerObservations): boolean {
  if (listed !== false) return false;
  if (answer !== 'result') return true;
  // A fixture may work without being listed, but a server that answers any name proves nothing.
  return /\/(?:call|get|read)$/.test(method) && !server.refusesUnknown.includes(method);
}

function missing(method: string, name: string | undefined): Correction {
  const kind = method.startsWith('tools/') ? 'tool' : method.startsWith('resources/') ? 'resource' : 'prompt';
  return block('missing-fixture', `The server does not list the ${kind} ${name}.`);
}

export const schemaTool = 'json_schema_2020_12_tool';

/** Blocks a check that needs something which the server lacks. Fails one in which a listed fixture gave an error. */
export function unmetNeed(
  scenario: string,
  check: CheckFact,
  traffic: Traffic,
  server: ServerObservations,
): Correction | undefined {
  // An invalid message is a defect, even in answer to a call for an absent fixture.
  if (check.id === schemaCheck) return undefined;
  const requests = requestsBehind(scenario, check, traffic.requests);
  const capabilities = capabilitiesBehind(scenario, check, requests);
  const undeclared = capabilities.find((capability) => !server.capabilities.includes(capability));
  if (undeclared) return block('capability-not-declared', `The server does not declare ${undeclared}.`);
  const held = requests.find(({ answer }) => answer === 'held');
  if (held) return block('would-call-real-tool', `The suite would have called ${held.name}.`);
  const absent = requests.find((request) => isAbsent(request, server));
  if (absent) return missing(absent.method, absent.name);
  if (scenario === 'json-schema-2020-12' && server.fixtures?.includes(schemaTool) === false) {
    return missing('tools/list', schemaTool);
  }
  if (server.pagesTools && (says(check.message, 'noSchemaTool') || says(check.message, 'noHeaderTool'))) {
    return block(
      'not-testable',
      'The suite looks for its tool on the first page only, and the server has more.',
    );
  }

  // This scenario reads each stream for about a second, which a distant or busy server can miss.
  const late = scenario === 'server-stateless' && requests.find((request) => request.late);
  if (late && says(check.message, 'emptyStream')) {
    return block(
      'timed-out',
      `The suite stopped listening before the server answered ${describeRequest(late)}.`,
    );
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
