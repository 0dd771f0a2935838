import { describeExit } from '../../../model/exit.ts';
import type { CheckFact } from '../../../model/facts.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import type { Exchange } from '../connection/exchange.ts';
import { listKinds, maxPages, type Listing, type PagingFault } from '../connection/listing.ts';
import { parseMessage } from '../connection/messages.ts';
import type { RawExchange } from '../publish/exchanges.ts';
import { checkOf, type Entry } from '../result-files.ts';
import { describeRequest, requestsBehind } from '../rules/server.ts';
import { messageDigest } from '../schema-faults.ts';
import type { Witnessed } from './witness.ts';

/** A check, with the exchanges that show why it might not pass. */
export interface Explained {
  check: CheckFact;
  exchanges: RawExchange[];
}

/** The exchanges that hold a message in which the suite's schema check found a fault, pointing at it. */
export function withSchemaFaults({ details }: Entry, exchanges: RawExchange[]): RawExchange[] {
  return (details?.faults ?? []).flatMap(({ digest, path }) => {
    const isIt = (text = '') => messageDigest(parseMessage(text)) === digest;
    const exchange = exchanges.find(({ request, responses }) => isIt(request) || responses.some(isIt));
    return exchange ? { ...exchange, fault: { response: exchange.responses.findIndex(isIt), path } } : [];
  });
}

/** A handshake that succeeded, or the opening and closing of a session's stream. */
function isRoutine({ request, exchange: { request: body, status = 200 } }: Witnessed): boolean {
  if (!request) return body === undefined;
  if (request.method === 'initialize') return request.answer === 'result';
  return request.method === 'notifications/initialized' && status < 300;
}

/** The suite does not say which requests a check judged, but it stamps most checks just after them. */
function sentBefore(entry: Entry, entries: Entry[], log: Witnessed[]): Witnessed[] {
  const sentBy = ({ timestamp = '' }: Entry) => log.filter(({ time }) => time < Date.parse(timestamp)).length;
  const end = sentBy(entry);
  const start = Math.max(0, ...entries.map(sentBy).filter((count) => count < end));
  return log.slice(start, end);
}

/** `server-stateless` gives all its checks one time, so they are matched to requests by id: check id, request ids. */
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
  const telling = isAboutRoutine ? log : log.filter((each) => !isRoutine(each));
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
    const recent = sentBefore(entry, entries, telling);
    const isSelective = needed.length < requests.length;
    const choices = isSelective ? [recent.filter(isNeeded), telling.filter(isNeeded), recent] : [recent];
    const chosen = [...choices, telling, log].find((each) => each.length > 0) ?? [];
    return { check, exchanges: chosen.map(({ exchange }) => exchange) };
  });
}

// Checks of Verdicts' own, for defects that the suite does not look for.

function observed(id: string, description: string, raw: string, message: string): CheckFact {
  return { id, description, outcome: 'failure', raw, message, observed: true };
}

/** How a server died and how its log ends, to show with its last exchange. */
export function exitDetails({ exit, logTail }: AbsentSubject): Pick<RawExchange, 'ending' | 'stderr'> {
  return exit ? { ending: `The server ${describeExit(exit)}.`, stderr: logTail || undefined } : {};
}

/** A server that ends by itself while it holds a request has crashed. */
export function crashCheck(log: Witnessed[], loss: AbsentSubject): Explained[] {
  const { exit } = loss;
  const wasKilled =
    exit?.timedOut ||
    /^SIG(?:KILL|TERM|INT|HUP)$/.test(exit?.signal ?? '') ||
    [130, 137, 143].includes(exit?.code ?? 0);
  // A new session's process may exit because it cannot run beside another.
  const { request, exchange } =
    log.find((each) => each.wasDropped && each.request?.method !== 'initialize') ?? {};
  if (!exit || wasKilled || !request || !exchange) return [];
  const message = `The server ${describeExit(exit)} before it answered ${describeRequest(request)}.`;
  const check = observed(
    'server-exit',
    'The server keeps running',
    exit.signal ?? `exit ${exit.code}`,
    message,
  );
  return [{ check, exchanges: [{ ...exchange, ...exitDetails(loss) }] }];
}

/** Shows what a server was last asked, in a scenario that was stopped before the suite wrote any check. */
export function lossCheck(log: Witnessed[], { blocked }: AbsentSubject): Explained[] {
  const check = observed('server-answers', 'The server keeps answering', 'no answer', blocked.detail);
  const exchanges = log.filter((each) => !isRoutine(each)).map(({ exchange }) => exchange);
  return [{ check: { ...check, outcome: 'untested', code: blocked.code }, exchanges }];
}

export function strayOutputCheck(lines: string[]): Explained[] {
  if (lines.length === 0) return [];
  const message =
    'The server wrote a line that is no JSON-RPC message to standard output. Logs belong on standard error.';
  const check = observed(
    'stdout-only-messages',
    'Standard output holds only messages',
    'stray output',
    message,
  );
  const exchanges = lines.slice(0, 3).map((line) => ({
    title: 'Standard output',
    responses: [line],
    fault: { path: [] },
  }));
  return [{ check, exchanges }];
}

const pagingMessages: Record<PagingFault, string> = {
  endless: 'keeps giving a nextCursor, and lists nothing new',
  refused: 'does not answer its own nextCursor with a page',
  long: `has more than ${maxPages} pages, and was not read to its end`,
};

/** The suite reads only the first page of a listing. The witness read them all, before the suite ran. */
export function pagingChecks(
  scenario: string,
  listings: Listing[],
  toShow: (page: Exchange) => RawExchange,
): Explained[] {
  return listings.flatMap(({ kind, pages, fault }): Explained | [] => {
    const { capability, method } = listKinds[kind];
    if (!fault || scenario !== `${capability}-list`) return [];
    const message = `${method} ${pagingMessages[fault]}.`;
    const check = observed('listing-ends', 'The listing can be read to its end', fault, message);
    const at = fault === 'endless' ? { path: ['result', 'nextCursor'] } : undefined;
    return {
      check: fault === 'long' ? { ...check, outcome: 'untested', code: 'not-testable' } : check,
      exchanges: pages.slice(-2).map((page) => ({ ...toShow(page), fault: at })),
    };
  });
}
