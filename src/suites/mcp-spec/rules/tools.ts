import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { hasResult, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import type { Listed } from '../../mcp/connection/listing.ts';
import { isRefusal, jsonValue, listAt, textAt } from '../../mcp/connection/messages.ts';
import { compile, inspect } from '../json-schema.ts';
import { listed, listing } from '../listings.ts';
import type { Server } from '../server.ts';
import { blockedFinding, expecting, expectNoFlaw, finding } from './findings.ts';
import { headerParameters, validHeaderName } from './header-parameters.ts';
import { checkListing, checkUnique, entryFinding, forItem, namesOn } from './listed-items.ts';
import { absentName, type Finding, type Rule } from './rule.ts';

type SchemaKey = 'inputSchema' | 'outputSchema';

/** The tools that have a schema under `key`. */
async function schemas(server: Server, key: SchemaKey) {
  if (key === 'outputSchema' && server.version < '2025-06-18') return [];
  return (await listed(server, 'tool')).flatMap((tool) => {
    const schema = tool.value[key];
    return isObject(schema) ? { tool, key, schema, inspected: inspect(schema, server.version) } : [];
  });
}

async function checkSchemas(server: Server, key: SchemaKey): Promise<Finding[]> {
  return (await schemas(server, key)).map(({ tool, schema, inspected }) => {
    const unknown = `The dialect ${quoted(schema.$schema)} is not one that Verdicts can check.`;
    return forItem(
      tool,
      inspected
        ? expectNoFlaw(inspected.flaw, tool.page, [...tool.at, key])
        : blockedFinding('not-testable', unknown, tool.page),
    );
  });
}

/** A call of a name that no tool has. It is the only call that the user did not write. */
function callOfAbsent(server: Server): Promise<Exchange> {
  return server.once(callOfAbsent, () =>
    server.request('tools/call', { name: absentName, arguments: {} }, { isInvalid: true }),
  );
}

function headerProblem({ value }: Listed): string | undefined {
  const seen = new Set<string>();
  for (const { name, path, type } of headerParameters(value.inputSchema)) {
    if (typeof name !== 'string' || !validHeaderName.test(name))
      return `${quoted(name)} is not a header name.`;
    if (!path) return `${quoted(name)} is on a schema that is not reached through \`properties\` alone.`;
    if ([type].flat().some((each) => ['number', 'object', 'array'].includes(each as string)))
      return `${quoted(name)} is on a parameter of the type ${quoted(type)}.`;
    if (seen.has(name.toLowerCase())) return `${quoted(name)} is used twice.`;
    seen.add(name.toLowerCase());
  }
  return undefined;
}

const page = 'server/tools';
const dialects = { '2024-11-05': `${page}#tool`, '2025-11-25': 'basic#schema-validation' };

const rules: Rule[] = [
  {
    id: 'tools-list',
    title: '`tools/list` gives a valid list',
    level: 'must',
    section: `${page}#listing-tools`,
    remedy: 'Return `tools`, each with a `name` and an `inputSchema` whose `type` is "object".',
    check: (server) => checkListing(server, 'tool'),
  },
  {
    id: 'tools-input-schemas',
    title: 'Each input schema is valid in its own dialect',
    level: 'must',
    section: dialects,
    remedy: 'Correct the keyword that is named. A schema in an older dialect must name it in `$schema`.',
    check: (server) => checkSchemas(server, 'inputSchema'),
  },
  {
    id: 'tools-output-schemas',
    title: 'Each output schema is valid in its own dialect',
    level: 'must',
    since: '2025-06-18',
    section: dialects,
    remedy: 'Correct the keyword that is named. A schema in an older dialect must name it in `$schema`.',
    check: (server) => checkSchemas(server, 'outputSchema'),
  },
  {
    id: 'tools-schema-references',
    title: 'Each reference in a tool’s schemas resolves',
    level: 'must',
    section: dialects,
    remedy: 'Put the definitions into the schema that refers to them. Each schema is read on its own.',
    check: async (server) =>
      [...(await schemas(server, 'inputSchema')), ...(await schemas(server, 'outputSchema'))].map(
        ({ tool, key, schema, inspected }) => {
          // A schema that is not valid has failed its own rule.
          if (!inspected || inspected.flaw) return undefined;
          const hasReference = JSON.stringify(schema).includes('"$ref"');
          const compiled = hasReference ? compile(schema, inspected.dialect) : undefined;
          if (compiled?.kind === 'unusable') {
            const detail = `The validator cannot read its ${key}: ${compiled.why}`;
            return forItem(tool, blockedFinding('not-testable', detail, tool.page));
          }
          const reference = compiled?.kind === 'dangling' ? compiled.reference : undefined;
          const problem = `Its ${key} refers to ${quoted(reference)}, which is not there.`;
          return entryFinding(tool, !reference, problem, key);
        },
      ),
  },
  {
    id: 'tools-header-parameters',
    title: 'Each `x-mcp-header` is a unique header name, on a plain parameter',
    level: 'must',
    since: '2026-07-28',
    section: `${page}#x-mcp-header`,
    remedy: 'Put it only on a string, integer or boolean property. Clients drop a tool that breaks this.',
    check: async (server) =>
      (await listed(server, 'tool'))
        .filter(({ value }) => headerParameters(value.inputSchema).length > 0)
        .map((tool) => entryFinding(tool, !headerProblem(tool), headerProblem(tool) ?? '', 'inputSchema')),
  },
  {
    id: 'tools-names',
    title: 'A tool’s name is 1 to 128 letters, digits, "_", "-" or "."',
    level: 'should',
    since: '2025-11-25',
    runsEarlier: true,
    section: `${page}#tool-names`,
    remedy: 'Rename the tool, and put its display name in `title`.',
    check: async (server) =>
      (await listed(server, 'tool')).map((tool) =>
        entryFinding(
          tool,
          /^[\w.-]{1,128}$/.test(tool.name),
          `${quoted(tool.name)} is not a valid tool name.`,
          'name',
        ),
      ),
  },
  {
    id: 'tools-names-unique',
    title: 'No two tools have the same name',
    level: 'should',
    since: '2025-11-25',
    runsEarlier: true,
    section: `${page}#tool-names`,
    remedy: 'Rename one, or see that pages do not overlap. A client can call only one of the two.',
    check: (server) => checkUnique(server, 'tool'),
  },
  {
    id: 'tools-order',
    title: 'Tools are listed in the same order each time',
    level: 'should',
    since: '2026-07-28',
    runsEarlier: true,
    section: `${page}#capabilities`,
    remedy: 'Sort the list. A changing order defeats the caches of clients and models.',
    async check(server) {
      const [first] = (await listing(server, 'tool'))?.pages ?? [];
      const before = first && namesOn(first, 'tool');
      if (!first || !before || before.length < 2) return undefined;
      const again = await server.request('tools/list');
      const after = namesOn(again, 'tool');
      if (!isDeepStrictEqual(new Set(before), new Set(after))) return undefined;
      return finding(isDeepStrictEqual(before, after), 'The same tools came in another order.', first, again);
    },
  },
  {
    id: 'tools-unknown-refused',
    title: 'A call of an unknown tool does not succeed',
    level: 'must',
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Look the name up first, and answer with error -32602 if it is not there.',
    async check(server) {
      const exchange = await callOfAbsent(server);
      return expecting(exchange, isRefusal(exchange.response), 'an error');
    },
  },
  {
    id: 'tools-unknown-protocol-error',
    title: 'An unknown tool is a protocol error, not a result with `isError`',
    level: 'advice',
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Answer with error -32602. `isError` is for a tool that ran and failed.',
    async check(server) {
      const exchange = await callOfAbsent(server);
      const isRefused = isRefusal(exchange.response);
      return isRefused ? expecting(exchange, !hasResult(exchange), 'a JSON-RPC error') : undefined;
    },
  },
  {
    id: 'tools-structured-as-text',
    title: 'A structured result is also given as JSON text',
    level: 'should',
    since: '2025-06-18',
    phase: 'review',
    section: `${page}#structured-content`,
    remedy: 'Add a text block that holds `structuredContent` as JSON, for clients that read only `content`.',
    check: ({ exchanges }) =>
      exchanges.map((exchange) => {
        const structured = valueAt(resultOf(exchange), ['structuredContent']);
        if (exchange.sent.method !== 'tools/call' || exchange.sent.isInvalid || structured == null)
          return undefined;
        const texts = (listAt(resultOf(exchange), 'content') ?? []).map(
          (block) => textAt(block, 'text') ?? '',
        );
        const isThere = texts.some((text) => isDeepStrictEqual(jsonValue(text), structured));
        return forItem(
          { kind: 'tool', name: String(exchange.sent.params?.name) },
          finding(isThere, 'No text block holds the same JSON.', exchange),
        );
      }),
  },
];

export const toolRules = rules.map((rule): Rule => ({ ...rule, needs: 'tools' }));
