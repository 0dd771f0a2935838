import type { CheckFact, ScenarioFact } from '../../../model/facts.ts';
import { refusalCode } from '../connection/blocked.ts';
import { companionsOf } from './companions.ts';
import { block, fail, notApplicable, schemaCheck, succeeded, type Correction } from './correction.ts';
import { says, untestableReason } from './wording.ts';

// Rules that need only the suite's result files, with or without a witness.

/** Skips and warnings that mean "not in this version" or "optional, and not declared". */
export function optionalFeature(
  { id, name, outcome, message }: CheckFact,
  { checks }: ScenarioFact,
): Correction | undefined {
  if (outcome === 'warning' && /^server-sse-(?:multiple-streams|polling)-session$/.test(id)) {
    return notApplicable('It needs a session. Sessions are optional, and the server opens none.');
  }
  if (outcome !== 'untested') return undefined;
  if (/^ClientMcpMethodHeader_(?:initialize|notifications_initialized)$/.test(name ?? '')) {
    return notApplicable('This protocol version has no such message.');
  }
  const capability = /^sep-2575-client-declares-(\w+)-capability$/.exec(id)?.[1];
  if (capability) return notApplicable(`The client does not declare the optional ${capability} capability.`);
  if (
    /^sep-2575-server-(?:sends|tags|honors)-/.test(id) &&
    succeeded(checks, 'sep-2575-server-implements-discover')
  ) {
    return notApplicable(message ?? 'The server declares nothing to subscribe to.');
  }
  if (
    id === 'sep-2549-resources-read-caching-hints' &&
    succeeded(checks, 'sep-2549-resources-list-caching-hints')
  ) {
    return notApplicable('The server lists no resource to read.');
  }
  if (id.startsWith('sep-2106-') && message && says(message, 'laterVersion')) return notApplicable(message);
  if (id.startsWith('server-session-') && says(message, 'declinesDelete')) {
    return notApplicable('Ending a session is optional, and the server declines it.');
  }
  return undefined;
}

function untestable({ details, message = '' }: CheckFact): Correction | undefined {
  const reason = untestableReason(message);
  if (!details?.untestable && reason === undefined) return undefined;
  if (says(message, 'offeredThenRefused')) return fail('The server offers this, and then refuses it.');
  return block('not-testable', (reason ?? message) || 'The suite gave no reason.');
}

/** The suite accepts some error results from a tool that should have worked. */
function successOnError({ id, outcome, details }: CheckFact): Correction | undefined {
  if (outcome !== 'success') return undefined;
  if (details?.notFound) {
    return block('missing-fixture', 'The suite accepted the server’s answer that it has no such tool.');
  }
  return details?.isError && wantsWorkingTool(id)
    ? block('inconclusive', 'The suite accepted an error in place of the tool’s result.')
    : undefined;
}

export function wantsWorkingTool(check: string): boolean {
  return /^tools-call-(?!error$)|^sep-2322-.*(?:-complete|-r3|-ignore-unexpected-params)$/.test(check);
}

/** The failure stands, since it is the suite's result. The reader is told that the specification asks for less. */
function beyondSpecification({ outcome, message }: CheckFact): Correction | undefined {
  const field =
    (says(message, 'noDescription') && 'the description of a tool or a prompt') ||
    (says(message, 'noMimeType') && 'the MIME type of a resource’s contents');
  if (!field || outcome !== 'failure') return undefined;
  return fail(`The suite asks for more than the specification, in which ${field} is optional.`);
}

export function fileRule(check: CheckFact, scenario: ScenarioFact): Correction | undefined {
  const { id, outcome, message } = check;
  if (id === 'scenario-timeout') return block('timed-out', message ?? 'The scenario did not finish in time.');
  if (id === 'wire-schema-harness-error') return block('not-testable', 'The suite sent an invalid message.');
  if (says(message, 'needsLocalhost')) return notOnLocalhost;
  if (id === 'localhost-host-rebinding-rejected' && outcome === 'success') {
    if (!succeeded(scenario.checks, 'localhost-host-valid-accepted')) {
      return block('inconclusive', 'The server refused its own host name too.');
    }
  }
  return untestable(check) ?? successOnError(check) ?? beyondSpecification(check);
}

export const notOnLocalhost = block(
  'not-applicable',
  'DNS rebinding concerns only a server on localhost without HTTPS.',
);

// Node's own errors end the suite's message. A JSON-RPC error from the subject is excluded, as it may quote such words.
const noConnection =
  /^(?!.*(?:MCP|JSON-RPC) error).*(?:fetch failed$|\b(?:connect|getaddrinfo) E[A-Z_]+ \S+$)/;
const refusedStatus = /^(?!.*(?:MCP|JSON-RPC) error).*\bHTTP (401|429)\b/;

function refusalIn({ outcome, message = '' }: CheckFact): Correction | undefined {
  if (outcome === 'success' || outcome === 'info') return undefined;
  if (noConnection.test(message))
    return block('subject-unreachable', `The suite could not connect. ${message}`);
  const code = refusalCode(Number(refusedStatus.exec(message)?.[1]));
  const why = code === 'unauthorized' ? 'asked for credentials' : 'limited the rate of requests';
  return code && block(code, `The server ${why}. ${message}`);
}

/** For a run with no witness: blocks the checks whose requests did not reach the server, or were turned away. */
export function unreached(scenario: ScenarioFact): (check: CheckFact) => Correction | undefined {
  const refusal = scenario.checks.map(refusalIn).find(Boolean);
  const wasReached = scenario.checks.some(
    (check) =>
      check.outcome === 'success' && check.id !== schemaCheck && !companionsOf(scenario.id, check.id),
  );
  return (check) => refusalIn(check) ?? (wasReached ? undefined : refusal);
}
