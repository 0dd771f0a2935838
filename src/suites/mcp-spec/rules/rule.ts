import type { ItemKind } from '../../../model/interface.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { formatPath } from '../../../util/issues.ts';
import { describeAnswer } from '../../mcp/connection/describe.ts';
import { errorOf, hasCode, hasResult, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import type { Listed } from '../../mcp/connection/listing.ts';
import type { Message } from '../../mcp/connection/messages.ts';
import type { Transport } from '../../mcp/connection/transport.ts';
import { isStateless, type Version } from '../../mcp/connection/versions.ts';
import type { Server } from '../client/server.ts';
import { needsInput, resultFlaw, type Flaw } from '../message-schemas.ts';

/** Only `must` is scored. `later` is for a version before the one that asks for it. */
export type Level = 'must' | 'should' | 'advice' | 'later';

/** What a rule found about one thing: a tool, a request, or the whole run. */
export interface Finding {
  /** Tells it from the rule's other findings. */
  name?: string;
  /** What is wrong. It never quotes the contents of a resource, a prompt or a tool's result. */
  problem?: string;
  /** Why it could not be told. */
  blocked?: RecordedReason;
  exchanges: Exchange[];
  /** The offending part of the last exchange's response. */
  at?: PropertyKey[];
  /** The message that `at` points into, if it is not the response. */
  message?: Message;
  item?: { kind: ItemKind; name: string; used?: true };
}

/** Undefined, or an empty list, where the server has nothing that the rule is about. The rule is then left out. */
export type Found = Finding | undefined | (Finding | undefined)[];

/**
 * When a rule runs. `risky` rules send what could crash a server, `closing` ones end its session or open
 * another, and `review` ones send nothing and look back on the whole run.
 */
export const phases = ['ordinary', 'risky', 'closing', 'review'] as const;

export interface Rule {
  /** Never changes, since baselines and claims name it. */
  id: string;
  title: string;
  level: Exclude<Level, 'later'>;
  /** Where the text asks for less. `where` ends a sentence such as "It is advice …". */
  lower?: { to: Level; where: string; when(server: Server): boolean };
  since?: Version;
  until?: Version;
  /** It also runs before `since`, unscored. */
  runsEarlier?: true;
  transports?: Transport[];
  /** The capability without which it is left out. */
  needs?: string;
  phase?: (typeof phases)[number];
  /** It can tell something even of a server that refused the handshake. */
  needsNoSession?: true;
  /** Its page and heading in the specification. If they moved, each is keyed by the first version that has it. */
  section: string | Partial<Record<Version, string>>;
  remedy: string;
  check(server: Server): Found | Promise<Found>;
}

/** A finding that passes if `isRight`. */
export function finding(isRight: unknown, problem: string, ...exchanges: Exchange[]): Finding {
  return { problem: isRight ? undefined : problem, exchanges };
}

/** Passes if `isRight`, and otherwise says what the server did in place of `wanted`. */
export function expecting(exchange: Exchange, isRight: unknown, wanted: string): Finding {
  return finding(isRight, `Expected ${wanted}. The server ${describeAnswer(exchange)}.`, exchange);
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
  if (!hasResult(exchange)) return expecting(exchange, false, 'a result');
  return expectNoFlaw(resultFlaw(version, exchange.sent.method ?? '', resultOf(exchange)), exchange);
}

export function blockedFinding(
  code: RecordedReason['code'],
  detail: string,
  ...exchanges: Exchange[]
): Finding {
  return { blocked: { code, detail }, exchanges };
}

/** As `expectValidResult`, for a request that may need real work: a slow answer is no broken rule. */
export function expectValidIfAnswered(server: Server, exchange: Exchange): Finding {
  if (exchange.noAnswer?.kind !== 'timeout') return expectValidResult(server, exchange);
  return blockedFinding('timed-out', `The server ${describeAnswer(exchange)}.`, exchange);
}

/**
 * Whether a request fails only because the client lacks sampling, elicitation or roots. Before 2026-07-28 no error code
 * says so, so it is sent again by a client that declares them. Not for tool calls, since the tool would run twice.
 */
async function needsCapableClient(server: Server, failed: Exchange): Promise<boolean> {
  const { method = '', params } = failed.sent;
  if (isStateless(server.version) || !errorOf(failed)) return false;
  const asksClient = ({ messages }: Exchange) =>
    messages.some(
      ({ id, method }) => id !== undefined && /^(?:sampling|elicitation|roots)\//.test(String(method)),
    );
  return server.inNewSession(async (session) => {
    session.capabilities = { sampling: {}, elicitation: {}, roots: {} };
    await session.open(server.version, { isInvalid: true });
    await session.confirm();
    const until = (exchange: Exchange) => asksClient(exchange) || Boolean(exchange.response);
    return asksClient(await session.request(method, params, { isInvalid: true, until }));
  });
}

/** Reads or fetches each of the first items. One that needs a client's help is left out. */
export async function useEach(
  server: Server,
  items: Listed[],
  method: string,
  paramsOf: (name: string) => Record<string, unknown>,
) {
  const exchanges = await inTurn(items.slice(0, maxUsed), async (item) => ({
    item,
    exchange: await server.request(method, paramsOf(item.name)),
  }));
  return inTurn(exchanges, async ({ item, exchange }) =>
    needsClient(exchange) || (await needsCapableClient(server, exchange))
      ? undefined
      : forItem(item, expectValidIfAnswered(server, exchange), true),
  );
}

/** Ties a finding to a listed item. */
export function forItem(
  { kind, name, label = name }: Pick<Listed, 'kind' | 'name'> & { label?: string },
  found: Finding,
  used?: true,
): Finding {
  return { name: label, ...found, item: { kind, name, used } };
}

/** A finding on how an item is listed. `key` is its offending field. */
export function entryFinding(item: Listed, isRight: unknown, problem: string, key: string): Finding {
  return forItem(item, { ...finding(isRight, problem, item.page), at: [...item.at, key] });
}

export function named(name: string | undefined, found: Finding): Finding {
  return { ...found, name };
}

/** Maps one after another, since requests go one at a time. */
export async function inTurn<Item, Value>(
  items: Iterable<Item>,
  use: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) values.push(await use(item));
  return values;
}

/** Every message that the server has sent, with its exchange. */
export function everyMessage({ exchanges }: Server) {
  return exchanges.flatMap((exchange) => exchange.messages.map((message) => ({ exchange, message })));
}

/** The name of a tool, prompt or task that no server has. */
export const absentName = 'verdicts_no_such_name';
export const absentUri = 'verdicts://no-such-resource';

/** How many of the listed resources are read, and how many prompts are fetched. */
export const maxUsed = 20;

/** Whether the server cannot go on without sampling, elicitation or roots, which this client does not have. */
export function needsClient(exchange: Exchange): boolean {
  return needsInput(resultOf(exchange)) || hasCode(exchange, -32021, -32042);
}
