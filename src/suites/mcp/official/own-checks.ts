// Verdicts' own checks, for defects that the suite does not look for.
import { describeExit } from '../../../model/exit.ts';
import type { CheckFact } from '../../../model/facts.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import type { Exchange } from '../connection/exchange.ts';
import { listKinds, maxPages, type Listing, type PagingFault } from '../connection/listing.ts';
import type { RawExchange } from '../publish/exchanges.ts';
import { describeRequest } from '../rules/server.ts';
import { isRoutine, type Explained } from './evidence.ts';
import type { Witnessed } from './witness.ts';

function failedCheck(id: string, description: string, raw: string, message: string): CheckFact {
  return { id, description, outcome: 'failure', raw, message, observed: true };
}

/** How a server died and how its log ends, to show with its last exchange. */
export function exitDetails({ exit, logTail }: AbsentSubject): Pick<RawExchange, 'ending' | 'stderr'> {
  return exit ? { ending: `The server ${describeExit(exit)}.`, stderr: logTail || undefined } : {};
}

/** Fails a server that exited by itself before it had answered a request. */
export function crashCheck(log: Witnessed[], loss: AbsentSubject): Explained[] {
  const { exit } = loss;
  const wasKilled =
    exit?.timedOut ||
    /^SIG(?:KILL|TERM|INT|HUP)$/.test(exit?.signal ?? '') ||
    [130, 137, 143].includes(exit?.code ?? 0);
  // An exit on `initialize` does not count: a new process may be unable to run beside the one before it.
  const { request, exchange } =
    log.find((each) => each.wasDropped && each.request?.method !== 'initialize') ?? {};
  if (!exit || wasKilled || !request || !exchange) return [];
  const message = `The server ${describeExit(exit)} before it answered ${describeRequest(request)}.`;
  const check = failedCheck(
    'server-exit',
    'The server keeps running',
    exit.signal ?? `exit ${exit.code}`,
    message,
  );
  return [{ check, exchanges: [{ ...exchange, ...exitDetails(loss) }] }];
}

/** Holds the last exchanges of a scenario in which the server was lost before the suite wrote any check. */
export function lossCheck(log: Witnessed[], { blocked }: AbsentSubject): Explained[] {
  const check = failedCheck('server-answers', 'The server keeps answering', 'no answer', blocked.detail);
  const exchanges = log.filter((each) => !isRoutine(each)).map(({ exchange }) => exchange);
  return [{ check: { ...check, outcome: 'untested', code: blocked.code }, exchanges }];
}

export function strayOutputCheck(lines: string[]): Explained[] {
  if (lines.length === 0) return [];
  const message =
    'The server wrote a line that is not a JSON-RPC message to standard output. Logs belong on standard error.';
  const check = failedCheck(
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
    const check = failedCheck('listing-ends', 'The listing can be read to its end', fault, message);
    const at = fault === 'endless' ? { path: ['result', 'nextCursor'] } : undefined;
    return {
      check: fault === 'long' ? { ...check, outcome: 'untested', code: 'not-testable' } : check,
      exchanges: pages.slice(-2).map((page) => ({ ...toShow(page), fault: at })),
    };
  });
}
