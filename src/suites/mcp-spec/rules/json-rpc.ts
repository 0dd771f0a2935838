import { quoted } from '../../mcp/connection/describe.ts';
import {
  errorOf,
  hasCode,
  hasResult,
  statusOf,
  type Exchange,
  type Outgoing,
} from '../../mcp/connection/exchange.ts';
import { isAnswer, isRefusal } from '../../mcp/connection/messages.ts';
import type { Session } from '../../mcp/connection/session.ts';
import {
  attempts,
  badJson,
  invalidRequests,
  longGrace,
  missingParams,
  notificationExchanges,
  notifications,
  oddRequests,
  unknownMethod,
  type Inputs,
} from './bad-input.ts';
import { expectError, expecting, expectResult, finding, named } from './findings.ts';
import { inTurn, type Rule } from './rule.ts';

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
      const mustMatch = others.filter(
        (exchange) => statusOf(exchange) < 400 && !(exchange.sent.isInvalid && exchange.response?.id == null),
      );
      return [...tried, ...mustMatch].map((exchange) => {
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
      const [method = 'ping'] = server.declared('tools/list', 'prompts/list', 'resources/list');
      const variants = {
        'no params': { edit: ({ params, ...rest }: Record<string, unknown>) => rest },
        'with _meta': { meta: { progressToken: 'verdicts' } },
      };
      return inTurn(Object.entries(variants), async ([name, options]) => {
        const exchange = await server.request(method, {}, options);
        // A method that fails with ordinary params too is left to its own rule.
        const worksAtAll = hasResult(exchange) || hasResult(await server.request(method));
        return worksAtAll ? named(name, expectResult(exchange)) : undefined;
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
      // Over stdio and HTTP+SSE, a reply to the handshake's notification arrives during the next request.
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
        return named(
          name,
          expecting(exchange, isRefusal(exchange.response) || isClientError(exchange), 'an error'),
        );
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
        // An unknown method is left to the rules of its capability.
        .filter(({ exchange }) => errorOf(exchange) && !hasCode(exchange, -32601))
        // Such a request also fails its schema (-32600), and has nothing for its Mcp-Name header (-32020).
        .map(({ name, exchange }) =>
          named(name, expecting(exchange, hasCode(exchange, -32602, -32600, -32020), 'error -32602')),
        ),
  },
  {
    id: 'invalid-request',
    title: 'JSON that is not a valid request gets error -32600',
    level: 'must',
    lower: onStdio,
    phase: 'risky',
    section: errors,
    remedy: 'Check the shape of each message, and answer with -32600. Over HTTP, a 4xx status will do.',
    check: async (server) =>
      (await attempts(server, invalidRequests)).map(({ name, exchange }) => {
        // A message with an id and no method may be taken for a response, which gets no answer.
        const isIgnored = !exchange.noAnswer && !exchange.response && statusOf(exchange) < 300;
        const isAllowed = isClientError(exchange) || (isIgnored && name === 'a request with no method');
        return named(name, isAllowed ? { exchanges: [exchange] } : expectError(exchange, -32600));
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
