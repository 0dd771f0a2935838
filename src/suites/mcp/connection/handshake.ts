import ms from 'ms';
import type { RecordedReason } from '../../../model/verdict.ts';
import { limited, longestTimer } from '../../../process/process.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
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
import { isStateless, textAt, versionsIn } from './messages.ts';

function kindOf(answer: Extract<Answer, { status: number }>): string {
  const status = `HTTP ${answer.status}`;
  if (answer.kind === 'other') {
    if (answer.location)
      return `${status}, a redirect to another origin, which the target’s \`url\` must name`;
    const type = answer.type ?? 'no content type';
    const bodies = {
      empty: `an empty body (${type})`,
      json: 'JSON that is not a JSON-RPC response',
      text: type === 'text/html' ? 'an HTML page' : `a body of ${type} that holds no JSON-RPC response`,
    };
    return `${status} and ${bodies[answer.body]}`;
  }
  const { error } = answer.message;
  if (!error) return 'a result that lacks its protocol version or its capabilities';
  const words = clip(textAt(error, 'message'), 200);
  const code = Number(valueAt(error, ['code'])) || 'with no code';
  return `${answer.status === 200 ? '' : `${status} and `}JSON-RPC error ${code}${words ? `, "${words}"` : ''}`;
}

/** Describes an answer that is not the proper one, as a reason to block. */
export function refusalOf(answer: Answer, method: string, limit: number): RecordedReason {
  if (answer.kind === 'silence') {
    return { code: 'timed-out', detail: `The server did not answer ${method} within ${ms(limit)}.` };
  }
  if (answer.kind === 'broken') {
    const what = answer.cause.startsWith('HPE_') ? 'was answered with something other than HTTP' : 'failed';
    return { code: 'subject-unreachable', detail: `The connection for ${method} ${what} (${answer.cause}).` };
  }
  const code = answer.status === 401 || answer.status === 403 ? 'unauthorized' : 'subject-unreachable';
  return { code, detail: `The server answered ${method} with ${kindOf(answer)}.` };
}

/** How long the witness waits for each answer, and what ends the wait sooner. */
export interface TimeLimit {
  limit: number;
  signal: AbortSignal;
}

export interface Handshake {
  result: unknown;
  session?: string;
}

const maxRedirects = 5;

export function within({ limit, signal }: TimeLimit): AbortSignal {
  return limited(signal, limit);
}

export function opening(protocol: string): Call {
  if (isStateless(protocol)) return { method: 'server/discover', protocol };
  const params = { protocolVersion: protocol, capabilities: clientCapabilities, clientInfo: identity };
  return { method: 'initialize', params, protocol };
}

const versionsOffered = (answer: Answer) => (answer.kind === 'message' ? versionsIn(answer.message) : []);

/** Follows redirects such as `/mcp` to `/mcp/`, moving the endpoint. Its headers never go to another origin. */
async function callFollowing(endpoint: Endpoint, question: Call, signal: AbortSignal): Promise<Answer> {
  for (let redirects = 0; ; redirects++) {
    const answer = await call(endpoint, question, signal);
    const next = answer.kind === 'other' && answer.location && URL.parse(answer.location, endpoint.url.href);
    if (!next || next.origin !== endpoint.url.origin || redirects === maxRedirects) return answer;
    endpoint.url = next;
  }
}

/** A server that refuses `initialize` may answer `server/discover`, and the other way round. */
async function otherVersions(endpoint: Endpoint, timeLimit: TimeLimit): Promise<string[]> {
  const signal = within({ ...timeLimit, limit: timeLimit.limit / 2 });
  const answer = await call(
    endpoint,
    opening(isStateless(endpoint.protocol) ? '2025-11-25' : '2026-07-28'),
    signal,
  );
  if (answer.kind === 'message') await endSession(endpoint, answer.session, signal);
  return resultOf(answer) ? versionsOffered(answer) : [];
}

/** Opens a conversation at the target's version, or says why the server will not. */
export async function handshake(
  endpoint: Endpoint,
  timeLimit: TimeLimit,
): Promise<Handshake | RecordedReason> {
  const { protocol } = endpoint;
  const question = opening(protocol);
  const signal = within(timeLimit);
  // A silent server is asked for other versions at half time, so that the two waits do not add up.
  let others: Promise<string[]> | undefined;
  const askOthers = () => (others ??= otherVersions(endpoint, timeLimit));
  const halfTime = setTimeout(askOthers, Math.min(timeLimit.limit / 2, longestTimer));
  const answer = await callFollowing(endpoint, question, signal).finally(() => clearTimeout(halfTime));
  const result = resultOf(answer);
  const session = answer.kind === 'message' ? answer.session : undefined;
  const named = versionsOffered(answer);
  if (named.includes(protocol) && valueAt(result, ['capabilities'])) {
    if (!isStateless(protocol))
      await call(endpoint, { method: 'notifications/initialized', session }, signal);
    return { result, session };
  }

  await endSession(endpoint, session, signal);
  const refusal = refusalOf(answer, question.method, timeLimit.limit);
  if (refusal.code === 'unauthorized') return refusal;
  const versions = named.length > 0 ? named : await askOthers();
  if (versions.length === 0 || versions.includes(protocol)) return refusal;
  const detail = `The server speaks ${clip(versions.join(', '), 200)}, not ${protocol}.`;
  return { code: 'version-not-served', detail };
}

/** Why the server is gone, if it is. Any answer of its own shows that it is still there. */
export async function whyGone(
  endpoint: Endpoint,
  timeLimit: TimeLimit,
  session?: string,
): Promise<RecordedReason | undefined> {
  const question = session ? { method: 'ping', session } : opening(endpoint.protocol);
  const signal = within(timeLimit);
  const answer = await call(endpoint, question, signal);
  if (answer.kind === 'message' && !session) await endSession(endpoint, answer.session, signal);
  const isThere = 'status' in answer && ![401, 502, 503, 504].includes(answer.status);
  return isThere ? undefined : refusalOf(answer, question.method, timeLimit.limit);
}
