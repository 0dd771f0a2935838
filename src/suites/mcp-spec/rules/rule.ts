import type { ItemKind } from '../../../model/interface.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import type { Exchange } from '../../mcp/connection/exchange.ts';
import type { Message } from '../../mcp/connection/messages.ts';
import type { Transport } from '../../mcp/connection/transport.ts';
import type { Version } from '../../mcp/connection/versions.ts';
import type { Server } from '../server.ts';

/** Only `must` is scored. `later` means that only a later version of the protocol asks for it. */
export type Level = 'must' | 'should' | 'advice' | 'later';

/** What a rule found about one thing: a tool, a request, or the whole run. */
export interface Finding {
  /** Becomes its check's id. By default, the rule's id. */
  name?: string;
  /** What is wrong. It never quotes the contents of a resource, a prompt or a tool's result. */
  problem?: string;
  /** Why it could not be tested. */
  blocked?: RecordedReason;
  exchanges: Exchange[];
  /** The offending part of the last exchange's response. */
  at?: PropertyKey[];
  /** The message that `at` points into, if it is not the response. */
  message?: Message;
  /** What it is about, on the interface page. `used` means that the item was called or read, not only listed. */
  item?: { kind: ItemKind; name: string; used?: true };
}

/** Undefined, or an empty list, where the server has nothing that the rule is about. The rule is then left out. */
export type Found = Finding | undefined | (Finding | undefined)[];

/**
 * When a rule runs. `risky` rules send what could crash a server, `closing` ones end its session or open
 * another, and `review` ones send nothing and examine the run's exchanges.
 */
export const phases = ['ordinary', 'risky', 'closing', 'review'] as const;

export interface Rule {
  /** Never changes, since baselines and claims name it. */
  id: string;
  title: string;
  level: Exclude<Level, 'later'>;
  /** A lower level, for cases in which the specification asks for less. `where` completes "It is advice …". */
  lower?: { to: Level; where: string; when(server: Server): boolean };
  since?: Version;
  until?: Version;
  /** It also runs before `since`, unscored. */
  runsEarlier?: true;
  transports?: Transport[];
  /** The capability without which it is left out. */
  needs?: string;
  phase?: (typeof phases)[number];
  /** It runs even if the handshake failed. */
  needsNoSession?: true;
  /** Its page and heading in the specification. If they moved, each is keyed by the first version that has it. */
  section: string | Partial<Record<Version, string>>;
  remedy: string;
  check(server: Server): Found | Promise<Found>;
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
