import { z } from 'zod';
import { isObject } from '../../util/json-schema.ts';
import { metaKey, type Message } from '../mcp/connection/messages.ts';
import { isStateless, type Version } from '../mcp/connection/versions.ts';

// What a server may send, by version. As in the specification's own schema, unknown fields are allowed.

type Shape = Record<string, z.ZodType>;

const string = z.string();
const boolean = z.boolean();
const integer = z.number().refine(Number.isInteger, 'must be an integer');
const anyObject = z.looseObject({});
const anyValue = z.unknown().refine((value) => value !== undefined, 'is missing');
const id = z.union([string, integer], 'must be a string or an integer');
const base64 = string.refine(
  (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text),
  'must be Base64',
);
const role = z.enum(['user', 'assistant']);
const logLevels = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

function object(required: Shape, optional: Shape = {}) {
  return z.looseObject({ ...z.object(optional).partial().shape, ...required });
}

/** Picks the schema by the value, so that an error names one place and not every alternative. */
function chosenByValue(pick: (value: unknown) => z.ZodType): z.ZodType {
  return z.unknown().superRefine((value, context) => {
    for (const issue of pick(value).safeParse(value).error?.issues ?? []) context.addIssue({ ...issue });
  });
}

function build(version: Version) {
  const since = (first: Version, shape: Shape): Shape => (version >= first ? shape : {});
  const stateless = isStateless(version);
  const meta = since('2025-06-18', { _meta: anyObject });
  const title = since('2025-06-18', { title: string });
  const icon = object(
    { src: string },
    { mimeType: string, sizes: z.array(string), theme: z.enum(['light', 'dark']) },
  );
  const icons = since('2025-11-25', { icons: z.array(icon) });
  const described = { description: string, ...title, ...icons, ...meta };
  const annotations = object(
    {},
    {
      audience: z.array(role),
      priority: z.number().min(0).max(1),
      ...since('2025-06-18', { lastModified: string }),
    },
  );
  const implementation = object(
    { name: string, version: string },
    { ...title, ...icons, ...since('2025-11-25', { description: string, websiteUrl: string }) },
  );

  const resource = object(
    { uri: string, name: string },
    { ...described, annotations, mimeType: string, size: integer },
  );
  const template = object(
    { uriTemplate: string, name: string },
    { ...described, annotations, mimeType: string },
  );
  const [textContents, blobContents] = [{ text: string } as Shape, { blob: base64 }].map((data) =>
    object({ uri: string, ...data }, { mimeType: string, ...meta }),
  ) as [z.ZodObject, z.ZodObject];
  const contents = chosenByValue((value) =>
    isObject(value) && typeof value.text !== 'string' && 'blob' in value ? blobContents : textContents,
  );
  const block = (shape: Shape) => object(shape, { annotations, ...meta });
  const media = block({ data: base64, mimeType: string });
  const blocks: Shape = {
    text: block({ text: string }),
    image: media,
    resource: block({ resource: contents }),
    ...since('2025-03-26', { audio: media }),
    ...since('2025-06-18', { resource_link: resource }),
  };
  const typed = object({ type: z.enum(Object.keys(blocks)) });
  const content = chosenByValue((value) => blocks[String(typed.safeParse(value).data?.type)] ?? typed);

  const dialect = since('2025-11-25', { $schema: string });
  const members = stateless ? {} : { properties: z.record(string, anyObject), required: z.array(string) };
  const objectSchema = object({ type: z.literal('object') }, { ...dialect, ...(members as Shape) });
  const hints = {
    readOnlyHint: boolean,
    destructiveHint: boolean,
    idempotentHint: boolean,
    openWorldHint: boolean,
  };
  const execution = object({}, { taskSupport: z.enum(['forbidden', 'optional', 'required']) });
  const tool = object(
    { name: string, inputSchema: objectSchema },
    {
      ...described,
      ...since('2025-03-26', { annotations: object({}, { title: string, ...hints }) }),
      ...since('2025-06-18', { outputSchema: stateless ? object({}, dialect) : objectSchema }),
      ...(version === '2025-11-25' && { execution }),
    },
  );
  const promptArgument = object({ name: string }, { description: string, required: boolean, ...title });
  const prompt = object({ name: string }, { ...described, arguments: z.array(promptArgument) });

  const changing = object({}, { listChanged: boolean });
  const taskRequests = object({}, { tools: object({}, { call: anyObject }) });
  const capabilities = object(
    {},
    {
      experimental: z.record(string, anyObject),
      logging: anyObject,
      prompts: changing,
      tools: changing,
      resources: object({}, { listChanged: boolean, subscribe: boolean }),
      ...since('2025-03-26', { completions: anyObject }),
      ...(version === '2025-11-25' && {
        tasks: object({}, { list: anyObject, cancel: anyObject, requests: taskRequests }),
      }),
      ...since('2026-07-28', { extensions: z.record(string, anyObject) }),
    },
  );
  const task = object(
    {
      taskId: string,
      status: z.enum(['working', 'input_required', 'completed', 'failed', 'cancelled']),
      createdAt: string,
      lastUpdatedAt: string,
      ttl: integer.nullable(),
    },
    { statusMessage: string, pollInterval: integer },
  );

  const page = (list: string, item: z.ZodType) => object({ [list]: z.array(item) }, { nextCursor: string });
  const results: Shape = {
    initialize: object(
      { protocolVersion: string, capabilities, serverInfo: implementation },
      { instructions: string },
    ),
    'server/discover': object({ supportedVersions: z.array(string), capabilities }, { instructions: string }),
    'tools/list': page('tools', tool),
    'prompts/list': page('prompts', prompt),
    'resources/list': page('resources', resource),
    'resources/templates/list': page('resourceTemplates', template),
    'tasks/list': page('tasks', task),
    'tools/call': object(
      { content: z.array(content) },
      { isError: boolean, ...(!stateless && since('2025-06-18', { structuredContent: anyObject })) },
    ),
    'prompts/get': object({ messages: z.array(object({ role, content })) }, { description: string }),
    'resources/read': object({ contents: z.array(contents) }),
    'completion/complete': object({
      completion: object({ values: z.array(string).max(100) }, { total: integer, hasMore: boolean }),
    }),
  };
  const resultMeta = object({}, since('2026-07-28', { [metaKey('serverInfo')]: implementation }));

  const requestId = { requestId: id };
  const lists = { toolsListChanged: boolean, promptsListChanged: boolean, resourcesListChanged: boolean };
  const filter = object({}, { ...lists, resourceSubscriptions: z.array(string) });
  const notifications: Shape = {
    'notifications/message': object({ level: z.enum(logLevels), data: anyValue }, { logger: string }),
    'notifications/progress': object(
      { progressToken: id, progress: z.number() },
      { total: z.number(), ...since('2025-03-26', { message: string }) },
    ),
    'notifications/cancelled': object(version === '2025-11-25' ? {} : requestId, {
      ...requestId,
      reason: string,
    }),
    'notifications/resources/updated': object({ uri: string }),
    ...since('2026-07-28', {
      'notifications/subscriptions/acknowledged': object({ notifications: filter }),
    }),
    ...(version === '2025-11-25' && { 'notifications/tasks/status': task }),
  };
  return {
    results,
    notifications,
    anyResult: object(since('2026-07-28', { resultType: string }), { _meta: resultMeta }),
  };
}

const built = new Map<Version, ReturnType<typeof build>>();

function schemasOf(version: Version) {
  const schemas = built.get(version) ?? build(version);
  built.set(version, schemas);
  return schemas;
}

const jsonrpc = z.literal('2.0');
const absent = (other: string) => z.undefined(`cannot appear together with ${other}`);
const anyParams = object({}, { _meta: object({}, { [metaKey('subscriptionId')]: id }) });
const request = object({ jsonrpc, method: string }, { id, params: anyParams });
const success = object({ jsonrpc, id, result: anyObject }, { error: absent('a result') });
// JSON-RPC gives null for an id that could not be read, and MCP leaves it out. Both pass.
const failure = object(
  { jsonrpc, error: object({ code: integer, message: string }) },
  { id: id.nullable(), result: absent('an error') },
);
const inputRequired = object(
  {},
  { inputRequests: z.record(string, object({ method: string })), requestState: string },
);
const cacheHints = object({ ttlMs: integer.min(0), cacheScope: z.enum(['public', 'private']) });
const cacheable = /^(?:server\/discover|resources\/read|.*\/list)$/;

/** Where a message breaks its schema, and how. */
export interface Flaw {
  at: PropertyKey[];
  what: string;
}

function flawIn(schema: z.ZodType | undefined, value: unknown, ...at: PropertyKey[]): Flaw | undefined {
  const issue = schema?.safeParse(value).error?.issues[0];
  if (!issue) return undefined;
  const what = issue.message
    .replace(/^Invalid input: expected (.*), received undefined$/, 'is missing (expected $1)')
    .replace(/^Invalid input: expected (.*), received (.*)$/, 'is $2 (expected $1)')
    .replace(/^(?:Invalid \w+|Too \w+): (.*)/, 'is wrong ($1)');
  return { at: [...at, ...issue.path], what };
}

export function needsInput(result: unknown): boolean {
  return isObject(result) && result.resultType === 'input_required';
}

/** What is wrong with the fields that are particular to a method's result. */
export function resultFlaw(version: Version, method: string, result: unknown): Flaw | undefined {
  const isInterim = isStateless(version) && needsInput(result);
  return flawIn(isInterim ? inputRequired : schemasOf(version).results[method], result, 'result');
}

export function isCacheable(method: string, result: unknown): boolean {
  return cacheable.test(method) && !needsInput(result);
}

export function cacheFlaw(result: unknown): Flaw | undefined {
  return flawIn(cacheHints, result, 'result');
}

/** What is wrong with any message. `method` is that of the request which it may answer. */
export function messageFlaw(version: Version, message: Message, method = ''): Flaw | undefined {
  const { notifications, anyResult } = schemasOf(version);
  if (message.method !== undefined) {
    const params = Object.hasOwn(notifications, String(message.method))
      ? notifications[String(message.method)]
      : undefined;
    return flawIn(request, message) ?? flawIn(params, message.params, 'params');
  }
  if (message.error) return flawIn(failure, message);
  const { result } = message;
  return (
    flawIn(success, message) ??
    flawIn(anyResult, result, 'result') ??
    resultFlaw(version, method, result) ??
    (isStateless(version) && isCacheable(method, result) ? cacheFlaw(result) : undefined)
  );
}
