import { quoted } from '../../mcp/connection/describe.ts';
import { hasCode } from '../../mcp/connection/exchange.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import { listed, listing } from '../listings.ts';
import { expectError, expecting, named } from './findings.ts';
import { checkListing, checkUnique, entryFinding, maxUsed, useEach } from './listed-items.ts';
import { absentUri, inTurn, type Rule } from './rule.ts';

// These check only which characters RFC 3986 and RFC 6570 allow in each part.
const uri = /^[a-z][a-z\d+.-]*:(?:[\w.~:/?#[\]@!$&'()*+,;=-]|%[\da-f]{2})*$/i;
const variable = String.raw`(?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*(?::[1-9]\d{0,3}|\*)?`;
const uriTemplate = new RegExp(
  String.raw`^(?:[^\0- "<>%\\^\`{|}]|%[\da-f]{2}|\{[+#./;?&]?${variable}(?:,${variable})*\})*$`,
  'i',
);

const page = 'server/resources';

const rules: Rule[] = [
  {
    id: 'resources-list',
    title: '`resources/list` gives a valid list',
    level: 'must',
    section: `${page}#listing-resources`,
    remedy: 'Return `resources`, each with a `uri` and a `name`. The list may be empty.',
    check: (server) => checkListing(server, 'resource'),
  },
  {
    id: 'resources-templates-list',
    title: '`resources/templates/list` gives a valid list',
    level: 'must',
    lower: {
      to: 'advice',
      where: 'for a server that does not know the method, since the specification does not require templates',
      when: ({ exchanges }) =>
        exchanges.some(
          (exchange) => exchange.sent.method === 'resources/templates/list' && hasCode(exchange, -32601),
        ),
    },
    section: `${page}#resource-templates`,
    remedy: 'Return `resourceTemplates`, each with a `uriTemplate` and a `name`. The list may be empty.',
    check: (server) => checkListing(server, 'template'),
  },
  {
    id: 'resources-uris',
    title: 'Each resource’s URI is a URI',
    level: 'must',
    section: { '2024-11-05': `${page}#resource`, '2025-06-18': `${page}#custom-uri-schemes` },
    remedy: 'Give it a scheme, and percent-encode spaces and characters outside ASCII.',
    check: async (server) =>
      (await listed(server, 'resource')).map((item) =>
        entryFinding(item, uri.test(item.name), 'Its `uri` is not a valid URI.', 'uri'),
      ),
  },
  {
    id: 'resources-uris-unique',
    title: 'No two resources have the same URI',
    level: 'advice',
    section: `${page}#resource`,
    remedy: 'List each resource once, and see that pages do not overlap.',
    check: (server) => checkUnique(server, 'resource'),
  },
  {
    id: 'resources-templates',
    title: 'Each template is a URI template',
    level: 'must',
    section: `${page}#resource-templates`,
    remedy: 'Follow RFC 6570: close each brace, and name variables with letters, digits and "_".',
    check: async (server) =>
      (await listed(server, 'template')).map((item) =>
        entryFinding(
          item,
          uriTemplate.test(item.name),
          `${quoted(item.name)} is not a valid URI template.`,
          'uriTemplate',
        ),
      ),
  },
  {
    id: 'resources-read',
    title: `Listed resources can be read (the first ${maxUsed})`,
    level: 'must',
    section: `${page}#reading-resources`,
    remedy:
      'Return `contents`, each with a `uri` and either `text` or a Base64 `blob`. List only what can be read.',
    async check(server) {
      // A client fetches an https resource by itself, and a folder has no contents of its own.
      const readable = (await listed(server, 'resource')).filter(
        ({ name, value }) => !/^https?:/.test(name) && value.mimeType !== 'inode/directory',
      );
      return useEach(server, readable, 'resources/read', (uri) => ({ uri }));
    },
  },
  {
    id: 'resources-unknown',
    title: 'An unknown resource gets error -32602 or, before 2026-07-28, -32002',
    level: 'must',
    lower: { to: 'should', where: 'before 2026-07-28', when: ({ version }) => !isStateless(version) },
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Answer with that error, and not with empty `contents` or an internal error.',
    async check(server) {
      // A server that declares resources and has none of their methods fails `resources-list`.
      if ((await listing(server, 'resource'))?.fault === 'refused') return undefined;
      // A template that begins with a variable may make any URI a real one.
      const templates = await listed(server, 'template');
      if (templates.some(({ name }) => name.startsWith('{'))) return undefined;
      const exchange = await server.request('resources/read', { uri: absentUri }, { isInvalid: true });
      return isStateless(server.version)
        ? expectError(exchange, -32602)
        : expectError(exchange, -32002, -32602);
    },
  },
  {
    id: 'resources-subscribe',
    title: 'If it declares `subscribe`, it answers `resources/subscribe` and `resources/unsubscribe`',
    level: 'must',
    until: '2025-11-25',
    needs: 'resources.subscribe',
    section: `${page}#subscriptions`,
    remedy: 'Handle both methods, or take `subscribe` out of the capability.',
    async check(server) {
      const [{ name: uri } = { name: absentUri }] = await listed(server, 'resource');
      return inTurn(['resources/subscribe', 'resources/unsubscribe'], async (method) => {
        const exchange = await server.request(method, { uri });
        // Any error but an unknown method passes, since not every resource can be subscribed to.
        return named(
          method,
          expecting(exchange, exchange.response && !hasCode(exchange, -32601), 'the method to be known'),
        );
      });
    },
  },
];

export const resourceRules = rules.map((rule): Rule => ({ needs: 'resources', ...rule }));
