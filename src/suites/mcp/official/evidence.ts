import type { CheckFact } from '../../../model/facts.ts';
import { parseMessage } from '../connection/messages.ts';
import type { RawExchange } from '../publish/exchanges.ts';
import { checkOf, type Entry } from '../result-files.ts';
import { requestsBehind } from '../rules/server.ts';
import { messageDigest } from '../schema-faults.ts';
import type { Witnessed } from './witness.ts';

/** A check, with the exchanges to show if it does not pass. */
export interface Explained {
  check: CheckFact;
  exchanges: RawExchange[];
}

/** The exchanges in which the suite's schema check found a fault, each with the fault's place. */
export function withSchemaFaults({ details }: Entry, exchanges: RawExchange[]): RawExchange[] {
  return (details?.faults ?? []).flatMap(({ digest, path }) => {
    const isFaulty = (text = '') => messageDigest(parseMessage(text)) === digest;
    const exchange = exchanges.find(
      ({ request, responses }) => isFaulty(request) || responses.some(isFaulty),
    );
    return exchange ? { ...exchange, fault: { response: exchange.responses.findIndex(isFaulty), path } } : [];
  });
}

/** A handshake that succeeded, or the opening and closing of a session's stream. */
export function isRoutine({ request, exchange: { request: body, status = 200 } }: Witnessed): boolean {
  if (!request) return body === undefined;
  if (request.method === 'initialize') return request.answer === 'result';
  return request.method === 'notifications/initialized' && status < 300;
}

/** The requests since the previous check. The suite does not say which ones a check judged, but it records its time. */
function sentBefore(entry: Entry, entries: Entry[], log: Witnessed[]): Witnessed[] {
  const sentBy = ({ timestamp = '' }: Entry) => log.filter(({ time }) => time < Date.parse(timestamp)).length;
  const end = sentBy(entry);
  const start = Math.max(0, ...entries.map(sentBy).filter((count) => count < end));
  return log.slice(start, end);
}

/** `server-stateless` gives all its checks the same time. These are the JSON-RPC ids of each check's requests. */
const statelessIds: [RegExp, number[]][] = [
  [/-missing-meta$/, [101]],
  [/-missing-protocol-version$/, [102]],
  [/-missing-client-capabilities$/, [104]],
  [/-meta-invalid-400$/, [101, 102, 104]],
  [/-client-info-optional$/, [105]],
  [/-implements-discover$|-identifies-in-result-meta$/, [201]],
  [/-declares-prompts-in-discover$/, [201, 203]],
  [/-capabilities-match-handlers$/, [201, 202]],
  [/-unsupported-version-/, [301]],
  [/-header-mismatch-400$/, [302]],
  [/-method-not-found-404$/, [601]],
];

function isBehindStateless(check: string, { exchange: { request = '', responses } }: Witnessed): boolean {
  const { id, method } = parseMessage(request) ?? {};
  if (check.endsWith('-error-jsonrpc-id'))
    return responses.some((text) => parseMessage(text)?.error && parseMessage(text)?.id !== id);
  if (check.endsWith(`-404-${String(method).toLowerCase().replace('/', '-')}`)) return true;
  return statelessIds.some(([pattern, ids]) => pattern.test(check) && ids.includes(Number(id)));
}

/** Each of the suite's checks of a server, with the exchanges behind it. */
export function explainChecks(scenario: string, entries: Entry[], log: Witnessed[]): Explained[] {
  const all = log.map(({ exchange }) => exchange);
  const requests = log.flatMap(({ request }) => request ?? []);
  const isAboutRoutine = /initialize|session|dns-|sse-/.test(scenario);
  const relevant = isAboutRoutine ? log : log.filter((each) => !isRoutine(each));
  return entries.map((entry) => {
    const check = checkOf(entry);
    const faulty = withSchemaFaults(entry, all);
    if (faulty.length > 0) return { check, exchanges: faulty };
    const needed = requestsBehind(scenario, check, requests);
    const isNeeded = ({ request }: Witnessed) => request && needed.includes(request);
    if (scenario === 'server-stateless') {
      const own = log.filter((each) => isNeeded(each) || isBehindStateless(check.id, each));
      return { check, exchanges: own.map(({ exchange }) => exchange) };
    }
    const recent = sentBefore(entry, entries, relevant);
    // The first of these choices that is not empty is shown.
    const isSelective = needed.length < requests.length;
    const choices = isSelective ? [recent.filter(isNeeded), relevant.filter(isNeeded), recent] : [recent];
    const chosen = [...choices, relevant, log].find((each) => each.length > 0) ?? [];
    return { check, exchanges: chosen.map(({ exchange }) => exchange) };
  });
}
