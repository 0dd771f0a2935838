import type { RecordedReason } from '../../../model/verdict.ts';
import { clip } from '../../reading/files.ts';
import { describeAnswer } from './describe.ts';
import { hasResult, statusOf, type Exchange } from './exchange.ts';
import { versionsIn } from './messages.ts';
import { firstStateless, isStateless, lastWithHandshake } from './versions.ts';

/** Why the server could not be tested, with the exchanges that show it. */
export class Blocked extends Error {
  readonly reason: RecordedReason;
  readonly exchanges: Exchange[];

  constructor(code: RecordedReason['code'], detail: string, exchanges: Exchange[] = []) {
    super(detail);
    this.reason = { code, detail };
    this.exchanges = exchanges;
  }
}

/** What the action gives, or the `Blocked` that it throws. */
export async function orBlocked<Value>(action: () => Promise<Value>): Promise<Value | Blocked> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof Blocked) return error;
    throw error;
  }
}

/** The statuses with which a gateway answers in place of a server that is down. */
export const gatewayStatuses = [502, 503, 504];

/** The reason code for a status that turns a client away, whatever it asked for. */
export function refusalCode(status: number | undefined): RecordedReason['code'] | undefined {
  if (status === 401 || status === 403) return 'unauthorized';
  return status === 429 ? 'rate-limited' : undefined;
}

/** For a request that did not get the answer without which nothing can be tested. */
export function blockedBy(exchange: Exchange, what = describeAnswer(exchange)): Blocked {
  const { sent, noAnswer } = exchange;
  const code =
    refusalCode(statusOf(exchange)) ?? (noAnswer?.kind === 'timeout' ? 'timed-out' : 'subject-unreachable');
  const asked = sent.method ? `Asked for ${sent.method}, the` : 'The';
  return new Blocked(code, `${asked} server ${what}.`, [exchange]);
}

/** A server that does not know `initialize` may know `server/discover`, and the other way round. */
export function versionToTryNext(version: string): string {
  return isStateless(version) ? lastWithHandshake : firstStateless;
}

/** Why a handshake at `version` failed. `tryNext` makes one at `versionToTryNext`, to learn what the server speaks. */
export async function whyHandshakeFailed(
  handshake: Exchange,
  version: string,
  tryNext?: () => Promise<Exchange>,
): Promise<Blocked> {
  if (refusalCode(statusOf(handshake))) return blockedBy(handshake);
  let named = versionsIn(handshake.response);
  if (named.length === 0) named = versionsIn((await tryNext?.())?.response);
  if (named.length > 0 && !named.includes(version)) {
    const detail = `The server speaks ${clip(named.join(', '), 200)}, not ${version}.`;
    return new Blocked('version-not-served', detail, [handshake]);
  }
  return hasResult(handshake)
    ? blockedBy(handshake, 'answered with a result that lacks its protocol version or its capabilities')
    : blockedBy(handshake);
}
