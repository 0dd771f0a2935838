import { clip } from '../../reading/files.ts';
import { valueAt } from '../../../util/value-at.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { limited, longestTimer } from '../../../process/process.ts';
import {
  call,
  clientCapabilities,
  endSession,
  identity,
  resultOf,
  type Answer,
  type Call,
  type Endpoint,
} from './endpoint.ts';
import { isStateless, listAt, textAt } from './messages.ts';
import { refusalOf } from './refusal.ts';

/** How long the witness waits for each answer, and what ends the wait sooner. */
export interface Patience {
  limit: number;
  signal: AbortSignal;
}

export interface Greeting {
  result: unknown;
  session?: string;
}

const maxRedirects = 5;

export function within({ limit, signal }: Patience): AbortSignal {
  return limited(signal, limit);
}

export function opening(protocol: string): Call {
  if (isStateless(protocol)) return { method: 'server/discover', protocol };
  const params = { protocolVersion: protocol, capabilities: clientCapabilities, clientInfo: identity };
  return { method: 'initialize', params, protocol };
}

/** The versions that an answer to the opening request names, in a result or in an error. */
function versionsIn(answer: Answer): string[] {
  const message = answer.kind === 'message' ? answer.message : {};
  const listed =
    listAt(message, 'result', 'supportedVersions') ?? listAt(message, 'error', 'data', 'supported');
  return (listed ?? [textAt(message, 'result', 'protocolVersion')]).filter(
    (each) => typeof each === 'string',
  );
}

/** Follows redirects such as `/mcp` to `/mcp/`, moving the endpoint. Its headers never go to another origin. */
async function callFollowing(endpoint: Endpoint, question: Call, signal: AbortSignal): Promise<Answer> {
  for (let redirects = 0; ; redirects++) {
    const answer = await call(endpoint, question, signal);
    const next = answer.kind === 'other' && answer.location && URL.parse(answer.location, endpoint.url.href);
    if (!next || next.origin !== endpoint.url.origin || redirects === maxRedirects) return answer;
    endpoint.url = next;
  }
}

/** A server that turns down one generation's opening request may speak the other generation. */
async function otherVersions(endpoint: Endpoint, patience: Patience): Promise<string[]> {
  const signal = within({ ...patience, limit: patience.limit / 2 });
  const answer = await call(
    endpoint,
    opening(isStateless(endpoint.protocol) ? '2025-11-25' : '2026-07-28'),
    signal,
  );
  if (answer.kind === 'message') await endSession(endpoint, answer.session, signal);
  return resultOf(answer) ? versionsIn(answer) : [];
}

/** Opens a conversation at the target's version, or says why the server will not. */
export async function handshake(endpoint: Endpoint, patience: Patience): Promise<Greeting | RecordedReason> {
  const { protocol } = endpoint;
  const question = opening(protocol);
  const signal = within(patience);
  // Asked early of a silent server, so that its two time limits do not add up.
  let others: Promise<string[]> | undefined;
  const askOthers = () => (others ??= otherVersions(endpoint, patience));
  const halfTime = setTimeout(askOthers, Math.min(patience.limit / 2, longestTimer));
  const answer = await callFollowing(endpoint, question, signal).finally(() => clearTimeout(halfTime));
  const result = resultOf(answer);
  const session = answer.kind === 'message' ? answer.session : undefined;
  const named = versionsIn(answer);
  if (named.includes(protocol) && valueAt(result, ['capabilities'])) {
    if (!isStateless(protocol))
      await call(endpoint, { method: 'notifications/initialized', session }, signal);
    return { result, session };
  }

  await endSession(endpoint, session, signal);
  const refusal = refusalOf(answer, question.method, patience.limit);
  if (refusal.code === 'unauthorized') return refusal;
  const versions = named.length > 0 ? named : await askOthers();
  if (versions.length === 0 || versions.includes(protocol)) return refusal;
  const detail = `The server speaks ${clip(versions.join(', '), 200)}, not ${protocol}.`;
  return { code: 'version-not-served', detail };
}

/** Why the server is gone, if it is. Any answer of its own shows that it is still there. */
export async function absence(
  endpoint: Endpoint,
  patience: Patience,
  session?: string,
): Promise<RecordedReason | undefined> {
  const question = session ? { method: 'ping', session } : opening(endpoint.protocol);
  const signal = within(patience);
  const answer = await call(endpoint, question, signal);
  if (answer.kind === 'message' && !session) await endSession(endpoint, answer.session, signal);
  const isThere = 'status' in answer && ![401, 502, 503, 504].includes(answer.status);
  return isThere ? undefined : refusalOf(answer, question.method, patience.limit);
}
