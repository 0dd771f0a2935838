import { valueAt } from '../../../util/value-at.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { errorOf, hasCode, hasResult, type Exchange } from '../../mcp/connection/exchange.ts';
import { listAt, metaKey, textAt } from '../../mcp/connection/messages.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import { listed } from '../listings.ts';
import type { Server } from '../server.ts';
import { expectError, expecting, expectValidResult, finding, named } from './findings.ts';
import { absentName, everyMessage, inTurn, type Rule } from './rule.ts';

const subscriptionId = ['params', '_meta', metaKey('subscriptionId')];
const acknowledged = 'notifications/subscriptions/acknowledged';

function completeAbsent(server: Server): Promise<Exchange> {
  const params = { ref: { type: 'ref/prompt', name: absentName }, argument: { name: 'name', value: '' } };
  return server.once(completeAbsent, () =>
    server.request('completion/complete', params, { isInvalid: true }),
  );
}

/** The first argument of a prompt, and the first variable of a template. */
async function completable(server: Server) {
  const prompts = (await listed(server, 'prompt')).map(({ name, value }) => ({
    ref: { type: 'ref/prompt', name },
    name: textAt(listAt(value, 'arguments')?.[0], 'name'),
  }));
  const templates = (await listed(server, 'template')).map(({ name: uri }) => ({
    ref: { type: 'ref/resource', uri },
    name: /\{\W?(\w+)/.exec(uri)?.[1],
  }));
  return [prompts, templates].flatMap((all) => all.filter(({ name }) => name).slice(0, 1));
}

/** Subscribes to the changes of one list, and cancels once the server has said something. */
function subscription(server: Server): Promise<{ exchange: Exchange; filter: string } | undefined> {
  return server.once(subscription, async () => {
    const list = ['tools', 'prompts', 'resources'].find((name) => server.declares(`${name}.listChanged`));
    if (!list && !server.declares('resources.subscribe')) return undefined;
    const filter = `${list ?? 'resources'}ListChanged`;
    const until = ({ messages }: Exchange) => messages.length > 0;
    const exchange = await server.request(
      'subscriptions/listen',
      { notifications: { [filter]: true } },
      { until },
    );
    if (exchange.http) exchange.http.close();
    else
      await server.request(
        'notifications/cancelled',
        { requestId: exchange.sent.id },
        { until: () => true, isInvalid: true },
      );
    return { exchange, filter };
  });
}

export const utilityRules: Rule[] = [
  {
    id: 'logging-set-level',
    title: 'If it declares logging, `logging/setLevel` works',
    level: 'must',
    until: '2025-11-25',
    needs: 'logging',
    section: 'server/utilities/logging#setting-log-level',
    remedy: 'Answer it with `{}`, or take `logging` out of the capabilities.',
    check: async (server) => ({
      ...expectValidResult(server, await server.request('logging/setLevel', { level: 'debug' })),
      item: { kind: 'capability', name: 'logging', used: true },
    }),
  },
  {
    id: 'logging-bad-level',
    title: 'An unknown log level gets error -32602',
    level: 'should',
    needs: 'logging',
    phase: 'risky',
    section: 'server/utilities/logging#error-handling',
    remedy: 'Check the level against the eight of RFC 5424.',
    async check(server) {
      const exchange = isStateless(server.version)
        ? await server.probe({ meta: { [metaKey('logLevel')]: 'loud' }, isInvalid: true })
        : await server.request('logging/setLevel', { level: 'loud' }, { isInvalid: true });
      return hasCode(exchange, -32601) ? undefined : expectError(exchange, -32602);
    },
  },
  {
    id: 'logging-only-when-asked',
    title: 'It sends no log message for a request that names no log level',
    level: 'must',
    since: '2026-07-28',
    needs: 'logging',
    phase: 'review',
    section: 'server/utilities/logging#per-request-log-level',
    remedy: 'Send `notifications/message` only if the request’s `_meta` has a `logLevel`.',
    check: (server) =>
      everyMessage(server)
        .filter(({ exchange }) => !exchange.sent.isInvalid)
        .map(({ exchange, message }) =>
          finding(
            message.method !== 'notifications/message',
            'The server sent a log message unasked.',
            exchange,
          ),
        ),
  },
  {
    id: 'completion',
    title: 'If it declares completions, `completion/complete` gives up to 100 values',
    level: 'must',
    since: '2025-03-26',
    needs: 'completions',
    section: 'server/utilities/completion#completion-results',
    remedy:
      'Return `completion.values`, empty if there are none, or take `completions` out of the capabilities.',
    async check(server) {
      const exchanges = await inTurn(await completable(server), ({ ref, name }) =>
        server.request('completion/complete', { ref, argument: { name, value: '' } }),
      );
      return (exchanges.length > 0 ? exchanges : [await completeAbsent(server)]).map((exchange) => ({
        // Not every argument need have completions.
        ...(hasResult(exchange)
          ? expectValidResult(server, exchange)
          : expecting(exchange, errorOf(exchange) && !hasCode(exchange, -32601), 'the method to be known')),
        item: { kind: 'capability', name: 'completions', used: true },
      }));
    },
  },
  {
    id: 'completion-unknown-prompt',
    title: 'Completing an unknown prompt gets error -32602',
    level: 'should',
    since: '2025-03-26',
    needs: 'completions',
    phase: 'risky',
    section: 'server/utilities/completion#error-handling',
    remedy: 'Look the prompt up first, and answer with -32602 if it is not there.',
    async check(server) {
      const exchange = await completeAbsent(server);
      return hasCode(exchange, -32601) ? undefined : expectError(exchange, -32602);
    },
  },
  {
    id: 'subscriptions-acknowledged',
    title: 'A subscription begins with an acknowledgement that carries its id',
    level: 'must',
    since: '2026-07-28',
    section: 'basic/patterns/subscriptions#acknowledgment',
    remedy: `Send \`${acknowledged}\` first, with the request’s id in \`_meta\`.`,
    async check(server) {
      const { exchange } = (await subscription(server)) ?? {};
      if (!exchange) return undefined;
      const [first] = exchange.messages;
      if (first?.method === undefined) return expecting(exchange, false, acknowledged);
      if (first.method !== acknowledged)
        return finding(false, `The first message is ${quoted(first.method)}.`, exchange);
      const id = valueAt(first, subscriptionId);
      return finding(
        id === exchange.sent.id,
        `Its subscription id is ${quoted(id)}, and the request’s id ${quoted(exchange.sent.id)}.`,
        exchange,
      );
    },
  },
  {
    id: 'subscriptions-only-as-asked',
    title: 'A subscription covers only the notifications that were asked for',
    level: 'must',
    since: '2026-07-28',
    section: 'basic/patterns/subscriptions#opening-a-stream',
    remedy: 'Honour the request’s `notifications` filter, and acknowledge no more than it has.',
    async check(server) {
      const { exchange, filter } = (await subscription(server)) ?? {};
      const agreed = valueAt(
        exchange?.messages.find(({ method }) => method === acknowledged),
        ['params', 'notifications'],
      );
      if (!exchange || !agreed) return undefined;
      const extra = Object.entries(agreed).find(([name, value]) => name !== filter && value === true)?.[0];
      return finding(
        !extra,
        `Asked for ${filter} alone, the server acknowledged ${quoted(extra)}.`,
        exchange,
      );
    },
  },
  {
    id: 'tasks-list',
    title: 'If it declares `tasks.list`, that gives a valid list',
    level: 'must',
    since: '2025-11-25',
    until: '2025-11-25',
    needs: 'tasks.list',
    section: 'basic/utilities/tasks#listing-tasks',
    remedy: 'Return `tasks`, or take `list` out of the capability.',
    check: async (server) => ({
      ...expectValidResult(server, await server.request('tasks/list')),
      item: { kind: 'capability', name: 'tasks', used: true },
    }),
  },
  {
    id: 'tasks-unknown',
    title: 'An unknown task gets error -32602',
    level: 'must',
    since: '2025-11-25',
    until: '2025-11-25',
    needs: 'tasks.requests',
    phase: 'risky',
    section: 'basic/utilities/tasks#protocol-errors',
    remedy: 'Look the task up first, and answer with -32602 if it is not there.',
    check: (server) =>
      inTurn(
        ['tasks/get', 'tasks/result', ...(server.declares('tasks.cancel') ? ['tasks/cancel'] : [])],
        async (method) =>
          named(
            method,
            expectError(await server.request(method, { taskId: absentName }, { isInvalid: true }), -32602),
          ),
      ),
  },
];
