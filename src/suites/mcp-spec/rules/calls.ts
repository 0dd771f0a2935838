import { isObject } from '../../../util/json-schema.ts';
import { formatPath } from '../../../util/issues.ts';
import { valueAt } from '../../../util/value-at.ts';
import { headerValue } from '../../mcp/connection/endpoint.ts';
import { isStateless, listAt, textAt } from '../../mcp/connection/messages.ts';
import { quoted } from '../client/describe.ts';
import { listing, type Listed } from '../client/listing.ts';
import type { Server } from '../client/server.ts';
import { errorOf, resultOf, type Trip } from '../client/trip.ts';
import { compile, inspect } from '../json-schema.ts';
import { callId, type ToolCall } from '../settings.ts';
import { headerParameters } from './header-parameters.ts';
import {
  about,
  blockedFinding,
  finding,
  flawless,
  named,
  needsClient,
  workDone,
  type Finding,
  type Rule,
} from './rule.ts';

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
    const isSent = argument != null && /^[\w!#$%&'*+.^`|~-]+$/.test(String(name));
    return isSent ? [[`Mcp-Param-${String(name)}`, headerValue(String(argument))] as const] : [];
  });
  return Object.fromEntries(entries);
}

function fitsOutputSchema(
  { version }: Server,
  { value: { outputSchema } }: Listed,
  trip: Trip,
): Finding | undefined {
  if (!isObject(outputSchema) || version < '2025-06-18' || valueAt(resultOf(trip), ['isError']))
    return undefined;
  const content = valueAt(trip.response, structured);
  if (content === undefined)
    return {
      ...finding(false, 'The tool has an output schema, and its result has no `structuredContent`.', trip),
      at: structured,
    };
  const inspected = inspect(outputSchema, version);
  const compiled = inspected && !inspected.flaw ? compile(outputSchema, inspected.dialect) : undefined;
  if (compiled?.kind === 'ready') return flawless(compiled.flawIn(content), trip, structured);
  return blockedFinding('not-testable', 'The tool’s output schema cannot be used to check its result.', trip);
}

function meetsExpectation({ version }: Server, { expect = {} }: ToolCall, trip: Trip): Finding {
  const result = resultOf(trip);
  const isError = Boolean(valueAt(result, ['isError']));
  if (isError !== (expect.isError ?? false)) {
    const problem = isError
      ? 'The tool reported an error.'
      : 'Expected `isError`, and the tool reported none.';
    // The error's text is the offending part, and so is published.
    const at = isError ? ['result', 'content', 0, 'text'] : ['result', 'isError'];
    return { ...finding(false, problem, trip), at };
  }
  const text = (listAt(result, 'content') ?? []).flatMap((block) => textAt(block, 'text') ?? []).join('\n');
  if (expect.text !== undefined && !text.includes(expect.text))
    return finding(false, `The result’s text does not contain ${quoted(expect.text)}.`, trip);
  // Older versions have no structured results.
  const isCompared = expect.structuredContent !== undefined && version >= '2025-06-18';
  const at = isCompared
    ? difference(valueAt(trip.response, structured), expect.structuredContent)
    : undefined;
  if (!at) return { trips: [trip] };
  const problem = `\`${formatPath([...structured, ...at])}\` is not ${quoted(valueAt(expect.structuredContent, at))}.`;
  return { ...finding(false, problem, trip), at: [...structured, ...at] };
}

async function checkCall(server: Server, call: ToolCall, limit: number): Promise<Finding[]> {
  const tools = await listing(server, 'tool');
  const tool = tools?.items.find(({ name }) => name === call.tool);
  if (!tool) {
    const lastPage = tools?.pages.slice(-1) ?? [];
    if (!tools || tools.end === 'complete')
      return [finding(false, `The server lists no tool ${quoted(call.tool)}.`, ...lastPage)];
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
      about(tool, blockedFinding('not-testable', 'The tool runs only as a task, and Verdicts starts none.')),
    ];

  const headers = isStateless(server.version) ? parameterHeaders(tool, call) : {};
  const params = { name: call.tool, arguments: call.arguments ?? {} };
  const trip = await server.request('tools/call', params, {
    headers,
    limit,
    meta: { progressToken: `call ${server.trips.length}` },
  });
  const findings = (): (Finding | undefined)[] => {
    if (needsClient(trip))
      return [
        blockedFinding(
          'not-testable',
          'The tool needs input from the client, and Verdicts gives none.',
          trip,
        ),
      ];
    // Invalid arguments were a protocol error until 2025-11-25, and servers still answer them so.
    if (call.expect?.isError && call.expect.text === undefined && errorOf(trip)?.code === -32602)
      return [{ trips: [trip] }];
    const valid = named('result', workDone(server, trip));
    if (!isObject(resultOf(trip))) return [valid];
    const fits = fitsOutputSchema(server, tool, trip);
    return [
      valid,
      fits && named('outputSchema', fits),
      named('expect', meetsExpectation(server, call, trip)),
    ];
  };
  return findings().flatMap((found) => (found ? about(tool, found, true) : []));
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
