import { formatPath } from '../../../util/issues.ts';
import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { hasCode, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import type { Listed } from '../../mcp/connection/listing.ts';
import { isRefusal, listAt, textAt } from '../../mcp/connection/messages.ts';
import { headerValue } from '../../mcp/connection/request.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import { compile, inspect } from '../json-schema.ts';
import { listing } from '../listings.ts';
import type { Server } from '../server.ts';
import { callId, type ToolCall } from '../settings.ts';
import { blockedFinding, expectNoFlaw, expectValidIfAnswered, finding, named } from './findings.ts';
import { headerParameters, validHeaderName } from './header-parameters.ts';
import { forItem, needsClient } from './listed-items.ts';
import type { Finding, Rule } from './rule.ts';

const structured = ['result', 'structuredContent'];

/** The first place where `actual` is not as `expected`. An object may have more keys than are expected. */
function difference(actual: unknown, expected: unknown): PropertyKey[] | undefined {
  const isSameKind = Array.isArray(expected)
    ? Array.isArray(actual) && actual.length === expected.length
    : isObject(expected) && isObject(actual);
  if (!isSameKind) return actual === expected ? undefined : [];
  for (const [key, value] of Object.entries(expected as object)) {
    const inner = difference(valueAt(actual, [key]), value);
    if (inner) return [key, ...inner];
  }
  return undefined;
}

/** From 2026-07-28, a client repeats in headers the arguments that the tool marks. */
function parameterHeaders({ value }: Listed, call: ToolCall): Record<string, string> {
  const entries = headerParameters(value.inputSchema).flatMap(({ name, path }) => {
    const argument = path && valueAt(call.arguments, path);
    const isSent = argument != null && validHeaderName.test(String(name));
    return isSent ? [[`Mcp-Param-${String(name)}`, headerValue(String(argument))] as const] : [];
  });
  return Object.fromEntries(entries);
}

function fitsOutputSchema(
  { version }: Server,
  { value: { outputSchema } }: Listed,
  exchange: Exchange,
): Finding | undefined {
  if (!isObject(outputSchema) || version < '2025-06-18' || isRefusal(exchange.response)) return undefined;
  const content = valueAt(exchange.response, structured);
  if (content === undefined)
    return {
      ...finding(
        false,
        'The tool has an output schema, and its result has no `structuredContent`.',
        exchange,
      ),
      at: structured,
    };
  const inspected = inspect(outputSchema, version);
  const compiled = inspected && !inspected.flaw ? compile(outputSchema, inspected.dialect) : undefined;
  if (compiled?.kind === 'ready') return expectNoFlaw(compiled.flawIn(content), exchange, structured);
  return blockedFinding(
    'not-testable',
    'The tool’s output schema cannot be used to check its result.',
    exchange,
  );
}

function meetsExpectation({ version }: Server, { expect = {} }: ToolCall, exchange: Exchange): Finding {
  const result = resultOf(exchange);
  const isError = Boolean(valueAt(result, ['isError']));
  if (isError !== (expect.isError ?? false)) {
    const problem = isError
      ? 'The tool reported an error.'
      : 'Expected `isError`, and the tool reported none.';
    // The error's text is the offending part, and so is published.
    const at = isError ? ['result', 'content', 0, 'text'] : ['result', 'isError'];
    return { ...finding(false, problem, exchange), at };
  }
  const text = (listAt(result, 'content') ?? []).flatMap((block) => textAt(block, 'text') ?? []).join('\n');
  if (expect.text !== undefined && !text.includes(expect.text))
    return finding(false, `The result’s text does not contain ${quoted(expect.text)}.`, exchange);
  // Older versions have no structured results.
  const isCompared = expect.structuredContent !== undefined && version >= '2025-06-18';
  const at = isCompared
    ? difference(valueAt(exchange.response, structured), expect.structuredContent)
    : undefined;
  if (!at) return { exchanges: [exchange] };
  const problem = `\`${formatPath([...structured, ...at])}\` is not ${quoted(valueAt(expect.structuredContent, at))}.`;
  return { ...finding(false, problem, exchange), at: [...structured, ...at] };
}

function checkResult(server: Server, tool: Listed, call: ToolCall, exchange: Exchange): Finding[] {
  const needsInput = 'The tool needs input from the client, and Verdicts gives none.';
  if (needsClient(exchange)) return [blockedFinding('not-testable', needsInput, exchange)];
  // Invalid arguments were a protocol error until 2025-11-25, and many servers still treat them as one.
  if (call.expect?.isError && call.expect.text === undefined && hasCode(exchange, -32602))
    return [{ exchanges: [exchange] }];
  const valid = named('result', expectValidIfAnswered(server, exchange));
  if (!isObject(resultOf(exchange))) return [valid];
  const fits = fitsOutputSchema(server, tool, exchange);
  const expected = named('expect', meetsExpectation(server, call, exchange));
  return fits ? [valid, named('outputSchema', fits), expected] : [valid, expected];
}

async function checkCall(server: Server, call: ToolCall, limit: number): Promise<Finding[]> {
  const tools = await listing(server, 'tool');
  const tool = tools?.items.find(({ name }) => name === call.tool);
  if (!tool) {
    const lastPage = tools?.pages.slice(-1) ?? [];
    if (!tools?.fault) return [finding(false, `The server lists no tool ${quoted(call.tool)}.`, ...lastPage)];
    return [
      blockedFinding(
        'inconclusive',
        'The list of tools could not be read, so no call was made.',
        ...lastPage,
      ),
    ];
  }
  if (server.version === '2025-11-25' && textAt(tool.value, 'execution', 'taskSupport') === 'required')
    return [
      forItem(
        tool,
        blockedFinding('not-testable', 'The tool runs only as a task, and Verdicts starts none.'),
      ),
    ];

  const headers = isStateless(server.version) ? parameterHeaders(tool, call) : {};
  const params = { name: call.tool, arguments: call.arguments ?? {} };
  const exchange = await server.request('tools/call', params, {
    headers,
    limit,
    meta: { progressToken: `call ${server.exchanges.length}` },
  });
  return checkResult(server, tool, call, exchange).map((found) => forItem(tool, found, true));
}

/** One scenario for each call that the user wrote. `limit` is the time that a call may take. */
export function callRules(calls: ToolCall[], limit: number): Rule[] {
  return calls.map((call) => ({
    id: callId(call, calls),
    title: `A call of ${call.tool} gives a valid result, as expected`,
    level: 'must',
    section: { '2024-11-05': 'server/tools#tool-result' },
    remedy: 'Correct the tool or its output schema or, if the tool is right, the entry in `calls`.',
    check: (server) => checkCall(server, call, limit),
  }));
}
