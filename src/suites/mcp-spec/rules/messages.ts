import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { resultOf } from '../../mcp/connection/exchange.ts';
import { listKinds } from '../../mcp/connection/listing.ts';
import { isAnswer, listAt } from '../../mcp/connection/messages.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import { messageFlaw } from '../message-schemas.ts';
import { expectNoFlaw, finding, named } from './findings.ts';
import { everyMessage, type Rule } from './rule.ts';

const label = '[a-z](?:[a-z0-9-]*[a-z0-9])?';
export const validMetaKey = new RegExp(
  `^(?:${label}(?:\\.${label})*/)?(?:[a-z0-9](?:[\\w.-]*[a-z0-9])?)?$`,
  'i',
);

/** The capability that a server must declare before it sends each notification. */
const capabilityOfNotification: Record<string, string> = {
  'notifications/message': 'logging',
  'notifications/tools/list_changed': 'tools.listChanged',
  'notifications/prompts/list_changed': 'prompts.listChanged',
  'notifications/resources/list_changed': 'resources.listChanged',
  'notifications/resources/updated': 'resources.subscribe',
};

const shouldInOldVersions = {
  to: 'should',
  where: 'before 2025-06-18',
  when: ({ version }) => version < '2025-06-18',
} satisfies Rule['lower'];

export const messageRules: Rule[] = [
  {
    id: 'messages-valid',
    title: 'Every message fits the schema of this version',
    level: 'must',
    phase: 'review',
    section: 'basic#schema',
    remedy: 'Correct the field that is named. Leave an optional field out rather than send null.',
    check: (server) =>
      everyMessage(server).flatMap(({ exchange, message }) => {
        const { method, isInvalid } = exchange.sent;
        // A result for an invalid request is left to the rule that sent it.
        if (isInvalid && isAnswer(message) && !message.error) return [];
        // So is a reply to a notification.
        if (exchange.sent.id === undefined && isAnswer(message)) return [];
        const name = message.method === undefined ? method : String(message.method);
        return { name, message, ...expectNoFlaw(messageFlaw(server.version, message, method), exchange) };
      }),
  },
  {
    id: 'messages-utf8',
    title: 'Messages are encoded as UTF-8',
    level: 'must',
    since: '2025-03-26',
    runsEarlier: true,
    phase: 'review',
    section: 'basic/transports',
    remedy: 'Write UTF-8, whatever the system’s own encoding is.',
    check: ({ exchanges }) =>
      exchanges
        .filter(({ messages }) => messages.length > 0)
        .map((exchange) =>
          finding(!exchange.hasBadUtf8, 'The answer holds bytes that are not UTF-8.', exchange),
        ),
  },
  {
    id: 'stdout-only-messages',
    title: 'Standard output holds only messages, one on each line',
    level: 'must',
    transports: ['stdio'],
    phase: 'review',
    needsNoSession: true,
    section: { '2024-11-05': 'basic/transports#stdio', '2026-07-28': 'basic/transports/stdio' },
    remedy: 'Write logs and banners to standard error, and write JSON without indentation.',
    check: ({ exchanges }) =>
      exchanges.map((exchange) =>
        finding(
          exchange.strayText.length === 0,
          `The server wrote ${quoted(exchange.strayText[0], 80)}, which is not a message.`,
          exchange,
        ),
      ),
  },
  {
    id: 'responses-once',
    title: 'A request gets one response, and no more',
    level: 'must',
    phase: 'review',
    section: { '2024-11-05': 'basic/messages#responses', '2025-03-26': 'basic#responses' },
    remedy: 'Return after the first response is sent, on error paths too.',
    check: ({ exchanges }) =>
      exchanges
        .filter(({ sent, response }) => sent.id !== undefined && response)
        .map((exchange) => {
          const count = exchange.messages.filter(
            (message) => isAnswer(message) && message.id === exchange.sent.id,
          ).length;
          return finding(count <= 1, `The request got ${count} responses.`, exchange);
        }),
  },
  {
    id: 'meta-key-names',
    title: 'The keys of `_meta` are well formed',
    level: 'must',
    since: '2025-06-18',
    phase: 'review',
    section: 'basic#meta',
    remedy: 'Name a key like `com.example/name`. Its name must begin and end with a letter or a digit.',
    check: ({ exchanges }) =>
      exchanges.flatMap((exchange) => {
        const result = resultOf(exchange);
        const lists = [...Object.values(listKinds).map(({ list }) => list), 'content', 'contents'];
        const holders = [result, ...lists.flatMap((list) => listAt(result, list) ?? [])];
        const keys = holders
          .map((holder) => valueAt(holder, ['_meta']))
          .filter(isObject)
          .flatMap(Object.keys);
        return keys.map((key) =>
          named(key, finding(validMetaKey.test(key), `${quoted(key)} is not a valid key.`, exchange)),
        );
      }),
  },
  {
    id: 'notifications-declared',
    title: 'It sends only notifications whose capability it declares',
    level: 'must',
    lower: shouldInOldVersions,
    phase: 'review',
    section: {
      '2024-11-05': 'basic/lifecycle#operation',
      '2026-07-28': 'server/utilities/logging#capabilities',
    },
    remedy: 'Declare the capability, or stop sending the notification.',
    check: (server) =>
      everyMessage(server).map(({ exchange, message: { method } }) => {
        const needs = Object.entries(capabilityOfNotification).find(([name]) => name === method)?.[1];
        // From 2026-07-28 the client's subscription decides which changes are announced.
        if (!needs || (isStateless(server.version) && needs !== 'logging')) return undefined;
        const problem = `The server sent ${String(method)}, and does not declare \`${needs}\`.`;
        return named(String(method), finding(server.declares(needs), problem, exchange));
      }),
  },
  {
    id: 'client-capabilities-respected',
    title: 'It asks nothing of a client that has not declared the capability',
    level: 'must',
    lower: shouldInOldVersions,
    until: '2025-11-25',
    phase: 'review',
    section: 'basic/lifecycle#operation',
    remedy: 'Look at the client’s capabilities before you ask it for roots, sampling or elicitation.',
    check: (server) =>
      everyMessage(server).map(({ exchange, message: { id, method } }) => {
        const isAsking = id !== undefined && /^(?:roots|sampling|elicitation|tasks)\//.test(String(method));
        if (Object.keys(exchange.session.capabilities).length > 0) return undefined;
        return finding(
          !isAsking,
          `The server sent ${quoted(method)} to a client that declared no capability.`,
          exchange,
        );
      }),
  },
  {
    id: 'progress-notifications',
    title: 'Progress names the token of a running request, and rises',
    level: 'must',
    phase: 'review',
    section: {
      '2024-11-05': 'basic/utilities/progress#behavior-requirements',
      '2026-07-28': 'basic/patterns/progress',
    },
    remedy:
      'Send progress only with the request’s own token, with a higher value each time, and before the response.',
    check: ({ exchanges }) =>
      exchanges.flatMap((exchange) => {
        const token = valueAt(exchange.sent.params, ['_meta', 'progressToken']);
        const end = exchange.response ? exchange.messages.indexOf(exchange.response) : Infinity;
        let last = -Infinity;
        return exchange.messages.flatMap(({ method, params }, index) => {
          if (method !== 'notifications/progress') return [];
          const before = last;
          last = Number(valueAt(params, ['progress']));
          if (token === undefined || valueAt(params, ['progressToken']) !== token || index > end)
            return finding(
              false,
              'The server sent progress for a token that no running request has.',
              exchange,
            );
          return finding(!(last <= before), `Progress went from ${before} to ${last}.`, exchange);
        });
      }),
  },
];
