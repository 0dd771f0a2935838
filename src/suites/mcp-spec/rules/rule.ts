import type { ItemKind } from '../../../model/interface.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { formatPath } from '../../../util/issues.ts';
import type { Message } from '../../mcp/connection/messages.ts';
import { whatCame } from '../client/describe.ts';
import { needsCapableClient } from '../client/handshake.ts';
import type { Listed } from '../client/listing.ts';
import type { Server } from '../client/server.ts';
import { hasCode, hasResult, resultOf, type Trip } from '../client/trip.ts';
import { needsInput, resultFlaw, type Flaw } from '../message-schemas.ts';
import type { Transport, Version } from '../versions.ts';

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
  trips: Trip[];
  /** The offending part of the last trip's response. */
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
export function finding(isRight: unknown, problem: string, ...trips: Trip[]): Finding {
  return { problem: isRight ? undefined : problem, trips };
}

/** Passes if `isRight`, and otherwise says what the server did in place of `wanted`. */
export function expecting(trip: Trip, isRight: unknown, wanted: string): Finding {
  return finding(isRight, `Expected ${wanted}. The server ${whatCame(trip)}.`, trip);
}

export function expectError(trip: Trip, ...codes: number[]): Finding {
  return expecting(trip, hasCode(trip, ...codes), `error ${codes.join(' or ')}`);
}

/** Passes if there is no flaw. `within` is where the flawed value stands in the response. */
export function flawless(flaw: Flaw | undefined, trip: Trip, within: PropertyKey[] = []): Finding {
  if (!flaw) return { trips: [trip] };
  const at = [...within, ...flaw.at];
  return { problem: `\`${formatPath(at)}\` ${flaw.what}.`, trips: [trip], at };
}

/** Passes if the request got a result of the right shape. */
export function validResult({ version }: Server, trip: Trip): Finding {
  if (!hasResult(trip)) return expecting(trip, false, 'a result');
  return flawless(resultFlaw(version, trip.sent.method ?? '', resultOf(trip)), trip);
}

export function blockedFinding(code: RecordedReason['code'], detail: string, ...trips: Trip[]): Finding {
  return { blocked: { code, detail }, trips };
}

/** As `validResult`, for a request that may need real work: a slow answer is no broken rule. */
export function workDone(server: Server, trip: Trip): Finding {
  if (trip.fault?.kind !== 'silence') return validResult(server, trip);
  return blockedFinding('timed-out', `The server ${whatCame(trip)}.`, trip);
}

/** Reads or fetches each of the first items. One that needs a client's help is left out. */
export async function useEach(
  server: Server,
  items: Listed[],
  method: string,
  paramsOf: (name: string) => Record<string, unknown>,
) {
  const trips = await inTurn(items.slice(0, maxUsed), async (item) => ({
    item,
    trip: await server.request(method, paramsOf(item.name)),
  }));
  return inTurn(trips, async ({ item, trip }) =>
    needsClient(trip) || (await needsCapableClient(server, trip))
      ? undefined
      : about(item, workDone(server, trip), true),
  );
}

/** Ties a finding to a listed item. */
export function about(
  { kind, name, label = name }: Pick<Listed, 'kind' | 'name'> & { label?: string },
  found: Finding,
  used?: true,
): Finding {
  return { name: label, ...found, item: { kind, name, used } };
}

/** A finding on how an item is listed. `key` is its offending field. */
export function onListed(item: Listed, isRight: unknown, problem: string, key: string): Finding {
  return about(item, { ...finding(isRight, problem, item.trip), at: [...item.at, key] });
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

/** Every message that the server has sent, with its trip. */
export function everyMessage({ trips }: Server) {
  return trips.flatMap((trip) => trip.messages.map((message) => ({ trip, message })));
}

/** The name of a tool, prompt or task that no server has. */
export const absentName = 'verdicts_no_such_name';
export const absentUri = 'verdicts://no-such-resource';

/** How many of the listed resources are read, and how many prompts are fetched. */
export const maxUsed = 20;

/** Whether the server cannot go on without sampling, elicitation or roots, which this client does not have. */
export function needsClient(trip: Trip): boolean {
  return needsInput(resultOf(trip)) || hasCode(trip, -32021, -32042);
}
