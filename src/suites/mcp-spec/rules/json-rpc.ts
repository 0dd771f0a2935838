import { valueAt } from '../../../util/value-at.ts';
import { describeAnswer, quoted } from '../../mcp/connection/describe.ts';
import {
  errorOf,
  hasCode,
  hasResult,
  resultOf,
  statusOf,
  type Exchange,
  type Outgoing,
} from '../../mcp/connection/exchange.ts';
import { isAnswer } from '../../mcp/connection/messages.ts';
import type { Session } from '../../mcp/connection/session.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import type { Server } from '../client/server.ts';
import { expectError, expecting, finding, inTurn, named, type Finding, type Rule } from './rule.ts';

/** Milliseconds to wait once a later ping is answered: briefly for an optional reply, patiently for a required one. */
const shortGrace = 50;
const longGrace = 1000;

interface Attempt {
  name: string;
  exchange: Exchange;
  /** Whether the server still answered afterwards. */
  survival: Finding;
}

type Inputs = (server: Server) => Record<string, (session: Session) => Outgoing>;

/** Sends each input once in a run, and sees whether the server is still there. */
function attempts(server: Server, inputs: Inputs): Promise<Attempt[]> {
  return server.once(inputs, () =>
    inTurn(Object.entries(inputs(server)), async ([name, make]) => {
      const session = await server.session();
      const exchange = await session.send({ grace: shortGrace, isInvalid: true, ...make(session) });
      // An HTTP error may come from a process that is about to exit.
      const after = exchange.stderr === undefined ? await server.checkAlive(session) : exchange;
      const problem = `After ${name}, the server ${describeAnswer(after)}.`;
      const survival = finding(
        !after.noAnswer && statusOf(after) < 500,
        problem,
        ...new Set([exchange, after]),
      );
      return { name, exchange, survival: named(name, survival) };
    }),
  );
}

const raw = (text: string) => (session: Session) => ({ text, headers: session.headers(true) });

const badJson: Inputs = () => ({ 'text that is not JSON': raw('{"jsonrpc": "2.0", "method": oops}') });

const invalidRequests: Inputs = () => ({
  'a request with no method': (session) => session.probeMessage({ edit: ({ method, ...rest }) => rest }),
  'a method that is a number': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, method: 7 }) }),
  'another version of JSON-RPC': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, jsonrpc: '1.0' }) }),
  'JSON that is no object': raw('42'),
});

/** A lenient server may serve these, so all that is asked is that it survives them. */
const oddRequests: Inputs = () => ({
  'params that are text': (session) =>
    session.probeMessage({ edit: (message) => ({ ...message, params: 'text' }) }),
  'an empty array': raw('[]'),
});

/** Each lacks the name of what to run, so nothing can be run. */
const missingParams: Inputs = (server) =>
  Object.fromEntries(
    ['tools/call', 'prompts/get', 'resources/read']
      .filter((method) => server.declares(method.replace(/\/.*/, '')))
      .map((method) => [
        `${method} with no params`,
        (session) => session.compose(method, {}, { grace: longGrace }),
      ]),
  );

const unknownMethod: Inputs = () => ({
  'an unknown method': (session) => session.compose('verdicts/no-such-method', {}, { grace: longGrace }),
});

const notifications: Inputs = ({ version, transport }) => ({
  'an unknown notification': (session) => session.compose('notifications/verdicts/unknown'),
  // Over HTTP, 2026-07-28 cancels by closing the stream.
  ...((!isStateless(version) || transport === 'stdio') && {
    'the cancellation of an unknown request': (session: Session) =>
      session.compose('notifications/cancelled', { requestId: 987654321 }),
  }),
});

export async function unknownMethodExchange(server: Server): Promise<Exchange | undefined> {
  return (await attempts(server, unknownMethod))[0]?.exchange;
}

/** Every notification of the run, the handshake's among them. */
export async function notificationExchanges(server: Server): Promise<Exchange[]> {
  await attempts(server, notifications);
  return server.exchanges.filter(({ sent }) => sent.method?.startsWith('notifications/'));
}

const isClientError = (exchange: Exchange) => statusOf(exchange) >= 400 && statusOf(exchange) < 500;

const ids = [0, -7, Number.MAX_SAFE_INTEGER, '', '900719', 'id é ✓'];

const onStdio = {
  to: 'advice',
  where: 'over stdio, where a client must not send it',
  when: ({ transport }) => transport === 'stdio',
} satisfies Rule['lower'];

const errors = 'https://www.jsonrpc.org/specification#error_object';
const responses = { '2024-11-05': 'basic/messages#responses', '2025-03-26': 'basic#responses' };

function survives(id: string, what: string, inputs: Inputs[]): Rule {
  return {
    id,
    title: `It goes on answering after ${what}`,
    level: 'must',
    phase: 'risky',
    section: 'https://www.jsonrpc.org/specification#response_object',
    remedy: 'Catch errors around each message, so that one bad message cannot end the loop that reads them.',
    check: async (server) =>
      (await inTurn(inputs, (each) => attempts(server, each))).flat().map(({ survival }) => survival),
  };
}

export const jsonRpcRules: Rule[] = [
  {
    id: 'ids-unchanged',
    title: 'A response has its request’s id, of any type or value',
    level: 'must',
    phase: 'risky',
    section: responses,
    remedy: 'Copy the id as it came. Tell a notification by the absence of `id`, since 0 and "" are ids too.',
    async check(server) {
      const tried = await inTurn(ids, (id) => server.probe({ id, grace: longGrace }));
      const others = server.exchanges.filter(
        (exchange) => exchange.response && exchange.sent.id !== undefined && !tried.includes(exchange),
      );
      // An id need not be read from a malformed request, nor from one that is turned away for its headers.
      const owed = others.filter(
        (exchange) => statusOf(exchange) < 400 && !(exchange.sent.isInvalid && exchange.response?.id == null),
      );
      return [...tried, ...owed].map((exchange) => {
        const { sent, response } = exchange;
        const name = tried.includes(exchange) ? `id ${quoted(sent.id)}` : 'other requests';
        if (!response || (tried.includes(exchange) && !hasResult(exchange)))
          return named(name, expecting(exchange, false, `a result with the id ${quoted(sent.id)}`));
        const problem = `The id ${quoted(sent.id)} came back as ${quoted(response.id)}.`;
        return named(name, { ...finding(response.id === sent.id, problem, exchange), at: ['id'] });
      });
    },
  },
  {
    id: 'params-optional',
    title: 'A request may leave out `params`, or add `_meta` to them',
    level: 'must',
    until: '2025-11-25',
    phase: 'risky',
    section: { '2024-11-05': 'basic/messages#requests', '2025-03-26': 'basic#requests' },
    remedy: 'Read absent `params` as an empty object, and allow `_meta` in every request.',
    async check(server) {
      const lists = ['tools', 'prompts', 'resources'].filter((name) => server.declares(name));
      const method = lists[0] ? `${lists[0]}/list` : 'ping';
      const variants = {
        'no params': { edit: ({ params, ...rest }: Record<string, unknown>) => rest },
        'with _meta': { meta: { progressToken: 'verdicts' } },
      };
      return inTurn(Object.entries(variants), async ([name, options]) => {
        const exchange = await server.request(method, {}, options);
        if (hasResult(exchange)) return { name, exchanges: [exchange] };
        // A method that fails in any case is the business of its own rule.
        return hasResult(await server.request(method))
          ? named(name, expecting(exchange, false, 'a result'))
          : undefined;
      });
    },
  },
  {
    id: 'stdio-framing',
    title: 'A message is read up to its line feed, however the bytes arrive',
    level: 'must',
    transports: ['stdio'],
    phase: 'risky',
    section: { '2024-11-05': 'basic/transports#stdio', '2026-07-28': 'basic/transports/stdio' },
    remedy: 'Buffer standard input and split it at line feeds. One read may hold half a message, or two.',
    async check(server) {
      const framings: Record<string, (text: string, session: Session) => Outgoing['text']> = {
        'a message in two writes': (text) => [text.slice(0, 20), text.slice(20)],
        'two messages in one write': (text, session) => `${String(session.probeMessage().text)}\n${text}`,
      };
      return inTurn(Object.entries(framings), async ([name, frame]) => {
        const session = await server.session();
        const sent = session.probeMessage();
        const own = (exchange: Exchange) =>
          exchange.messages.find(({ id }) => String(id) === String(sent.id));
        const text = frame(String(sent.text), session);
        const exchange = await session.send({
          ...sent,
          id: undefined,
          text,
          until: (exchange) => Boolean(own(exchange)),
          grace: longGrace,
        });
        return named(name, expecting(exchange, own(exchange), 'a response'));
      });
    },
  },
  {
    id: 'batch-received',
    title: 'A batch of requests gets a response to each',
    level: 'must',
    since: '2025-03-26',
    until: '2025-03-26',
    phase: 'risky',
    section: 'basic#batching',
    remedy:
      'Accept a JSON array of messages, or stop agreeing to 2025-03-26, the only version that asks for it.',
    async check(server) {
      const session = await server.session();
      const requests = [session.probeMessage(), session.probeMessage()];
      const isAnswered = ({ messages }: Exchange) =>
        requests.every((request) => messages.some(({ id }) => String(id) === String(request.id)));
      const exchange = await session.send({
        text: `[${requests.map(({ text }) => text).join(',')}]`,
        headers: session.headers(true),
        until: (exchange) => isAnswered(exchange) || Boolean(errorOf(exchange)),
        grace: 500,
      });
      return expecting(exchange, isAnswered(exchange), 'two responses');
    },
  },
  {
    id: 'notifications-unanswered',
    title: 'A notification gets no response',
    level: 'must',
    phase: 'risky',
    section: { '2024-11-05': 'basic/messages#notifications', '2025-03-26': 'basic#notifications' },
    remedy: 'Send nothing for a message that has no `id`, even if its method is unknown.',
    async check(server) {
      const exchanges = await notificationExchanges(server);
      // On a shared channel, a reply to the handshake's notification arrives during the next request.
      const next = server.exchanges[server.exchanges.indexOf(exchanges[0] as Exchange) + 1];
      return exchanges.map((exchange, index) => {
        const stray =
          index === 0 &&
          next !== exchanges[1] &&
          next?.messages.some((each) => isAnswer(each) && each.id == null);
        // An HTTP error may explain itself in an error that has no id.
        const isReplied = (exchange.response && statusOf(exchange) < 400) || (stray && !next?.sent.isInvalid);
        const problem = `The server sent a response to ${exchange.sent.method}.`;
        return named(
          exchange.sent.method,
          finding(!isReplied, problem, exchange, ...(stray && next ? [next] : [])),
        );
      });
    },
  },
  {
    id: 'unknown-method',
    title: 'An unknown method gets error -32601',
    level: 'must',
    phase: 'risky',
    section: errors,
    remedy: 'Answer every method that has no handler with -32601, Method not found.',
    check: async (server) =>
      (await attempts(server, unknownMethod)).map(({ exchange }) => expectError(exchange, -32601)),
  },
  {
    id: 'missing-params-refused',
    title: 'A request that lacks a required parameter gets an error',
    level: 'must',
    phase: 'risky',
    section: errors,
    remedy: 'Check `params` before you use them, and answer with -32602.',
    check: async (server) =>
      (await attempts(server, missingParams)).map(({ name, exchange }) => {
        const isRefused =
          errorOf(exchange) || isClientError(exchange) || valueAt(resultOf(exchange), ['isError']);
        return named(name, expecting(exchange, isRefused, 'an error'));
      }),
  },
  {
    id: 'missing-params-code',
    title: 'The error for a missing parameter is -32602',
    level: 'advice',
    phase: 'risky',
    section: errors,
    remedy: 'Answer with -32602, Invalid params. -32603 tells the client that the server is at fault.',
    check: async (server) =>
      (await attempts(server, missingParams))
        // A method that is not known at all is for the rules of its capability.
        .filter(({ exchange }) => errorOf(exchange) && !hasCode(exchange, -32601))
        // Such a request also fails its schema (-32600), and has nothing for its Mcp-Name header (-32020).
        .map(({ name, exchange }) =>
          named(name, expecting(exchange, hasCode(exchange, -32602, -32600, -32020), 'error -32602')),
        ),
  },
  {
    id: 'invalid-request',
    title: 'JSON that is no valid request gets error -32600',
    level: 'must',
    lower: onStdio,
    phase: 'risky',
    section: errors,
    remedy: 'Check the shape of each message, and answer with -32600. Over HTTP, a 4xx status will do.',
    check: async (server) =>
      (await attempts(server, invalidRequests)).map(({ name, exchange }) => {
        // A message with an id and no method may be taken for a response, which gets no answer.
        const isTakenAsResponse =
          name === 'a request with no method' &&
          !exchange.noAnswer &&
          !exchange.response &&
          statusOf(exchange) < 300;
        return named(
          name,
          isClientError(exchange) || isTakenAsResponse
            ? { exchanges: [exchange] }
            : expectError(exchange, -32600),
        );
      }),
  },
  {
    id: 'parse-error',
    title: 'Text that is not JSON gets error -32700',
    level: 'must',
    lower: onStdio,
    phase: 'risky',
    section: errors,
    remedy: 'Catch the parser’s error, and answer with -32700. Over HTTP, a 4xx status will do.',
    check: async (server) =>
      (await attempts(server, badJson)).map(({ exchange }) =>
        isClientError(exchange) ? { exchanges: [exchange] } : expectError(exchange, -32700),
      ),
  },
  survives('survives-unknown-messages', 'an unknown method or notification', [unknownMethod, notifications]),
  survives('survives-invalid-requests', 'an invalid request', [missingParams, invalidRequests, oddRequests]),
  survives('survives-bad-json', 'text that is not JSON', [badJson]),
];
