// Helpers with which rules state what they found.
import type { RecordedReason } from '../../../model/verdict.ts';
import { formatPath } from '../../../util/issues.ts';
import { describeAnswer } from '../../mcp/connection/describe.ts';
import { hasCode, hasResult, resultOf, statusOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { resultFlaw, type Flaw } from '../message-schemas.ts';
import type { Server } from '../server.ts';
import type { Finding } from './rule.ts';

/** A finding that passes if `isRight`. */
export function finding(isRight: unknown, problem: string, ...exchanges: Exchange[]): Finding {
  return { problem: isRight ? undefined : problem, exchanges };
}

/** Passes if `isRight`, and otherwise says what was `wanted` and what the server did. */
export function expecting(exchange: Exchange, isRight: unknown, wanted: string): Finding {
  return finding(isRight, `Expected ${wanted}. The server ${describeAnswer(exchange)}.`, exchange);
}

export function expectResult(exchange: Exchange): Finding {
  return expecting(exchange, hasResult(exchange), 'a result');
}

export function expectError(exchange: Exchange, ...codes: number[]): Finding {
  return expecting(exchange, hasCode(exchange, ...codes), `error ${codes.join(' or ')}`);
}

/** Passes if there is no flaw. `within` is where the flawed value stands in the response. */
export function expectNoFlaw(
  flaw: Flaw | undefined,
  exchange: Exchange,
  within: PropertyKey[] = [],
): Finding {
  if (!flaw) return { exchanges: [exchange] };
  const at = [...within, ...flaw.at];
  return { problem: `\`${formatPath(at)}\` ${flaw.what}.`, exchanges: [exchange], at };
}

/** Passes if the request got a result of the right shape. */
export function expectValidResult({ version }: Server, exchange: Exchange): Finding {
  if (!hasResult(exchange)) return expectResult(exchange);
  return expectNoFlaw(resultFlaw(version, exchange.sent.method ?? '', resultOf(exchange)), exchange);
}

export function blockedFinding(
  code: RecordedReason['code'],
  detail: string,
  ...exchanges: Exchange[]
): Finding {
  return { blocked: { code, detail }, exchanges };
}

/** For a request that may take real work. A server that is too slow breaks no rule, so it is blocked. */
export function expectValidIfAnswered(server: Server, exchange: Exchange): Finding {
  if (exchange.noAnswer?.kind !== 'timeout') return expectValidResult(server, exchange);
  return blockedFinding('timed-out', `The server ${describeAnswer(exchange)}.`, exchange);
}

export function named(name: string | undefined, found: Finding): Finding {
  return { ...found, name };
}

export function expectStatus(exchange: Exchange, status: number): Finding {
  const came = exchange.noAnswer?.what ?? `answered with HTTP ${statusOf(exchange)}`;
  return finding(statusOf(exchange) === status, `Expected HTTP ${status}. The server ${came}.`, exchange);
}

/** Passes on an error with one of the codes. Over HTTP, its status must be 400. */
export function expectBadRequest(exchange: Exchange, ...codes: number[]): Finding {
  if (!exchange.http) return expectError(exchange, ...codes);
  if (!hasCode(exchange, ...codes)) return expecting(exchange, false, `HTTP 400 and error ${codes[0]}`);
  return finding(
    statusOf(exchange) === 400,
    `The error came with HTTP ${statusOf(exchange)}, not 400.`,
    exchange,
  );
}
