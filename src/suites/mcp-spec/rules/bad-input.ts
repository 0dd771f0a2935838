// Unusual and malformed messages. Each is sent once in a run, and several rules judge what came back.
import { describeAnswer } from '../../mcp/connection/describe.ts';
import { statusOf, type Exchange, type Outgoing } from '../../mcp/connection/exchange.ts';
import type { Session } from '../../mcp/connection/session.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import type { Server } from '../server.ts';
import { finding, named } from './findings.ts';
import { inTurn, type Finding } from './rule.ts';

/** The `grace` for a reply that is optional, and for one that is required. */
const shortGrace = 50;
export const longGrace = 1000;

interface Attempt {
  name: string;
  exchange: Exchange;
  /** Whether the server still answered afterwards. */
  survival: Finding;
}

export type Inputs = (server: Server) => Record<string, (session: Session) => Outgoing>;

/** Sends each input once in a run, and sees whether the server is still there. */
export function attempts(server: Server, inputs: Inputs): Promise<Attempt[]> {
  return server.once(inputs, () =>
    inTurn(Object.entries(inputs(server)), async ([name, make]) => {
      const session = await server.session();
      const exchange = await session.send({ grace: shortGrace, isInvalid: true, ...make(session) });
      // An HTTP error may come from a process that is about to exit.
      const after = exchange.stderr === undefined ? await server.checkAlive(session) : exchange;
      const problem = `After ${name}, the server ${describeAnswer(after)}.`;
      const isAlive = !after.noAnswer && statusOf(after) < 500;
      const survival = finding(isAlive, problem, ...new Set([exchange, after]));
      return { name, exchange, survival: named(name, survival) };
    }),
  );
}

const raw = (text: string) => (session: Session) => ({ text, headers: session.headers(true) });

export const badJson: Inputs = () => ({ 'text that is not JSON': raw('{"jsonrpc": "2.0", "method": oops}') });

export const invalidRequests: Inputs = () => ({
  'a request with no method': (session) => session.probeMessage({ edit: ({ method, ...rest }) => rest }),
  'a method that is a number': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, method: 7 }) }),
  'another version of JSON-RPC': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, jsonrpc: '1.0' }) }),
  'JSON that is no object': raw('42'),
});

/** A lenient server may serve these, so it only has to survive them. */
export const oddRequests: Inputs = () => ({
  'params that are text': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, params: 'text' }) }),
  'an empty array': raw('[]'),
});

/** Each lacks the name of what to run, so nothing can be run. */
export const missingParams: Inputs = (server) =>
  Object.fromEntries(
    server
      .declared('tools/call', 'prompts/get', 'resources/read')
      .map((method) => [
        `${method} with no params`,
        (session) => session.compose(method, {}, { grace: longGrace }),
      ]),
  );

export const unknownMethod: Inputs = () => ({
  'an unknown method': (session) => session.compose('verdicts/no-such-method', {}, { grace: longGrace }),
});

export const notifications: Inputs = ({ version, transport }) => ({
  'an unknown notification': (session) => session.compose('notifications/verdicts/unknown'),
  // Over HTTP, 2026-07-28 cancels by closing the stream.
  ...((!isStateless(version) || transport === 'stdio') && {
    'the cancellation of an unknown request': (session: Session) =>
      session.compose('notifications/cancelled', { requestId: 987654321 }),
  }),
});

/** Every notification of the run, including `notifications/initialized`. */
export async function notificationExchanges(server: Server): Promise<Exchange[]> {
  await attempts(server, notifications);
  return server.exchanges.filter(({ sent }) => sent.method?.startsWith('notifications/'));
}
