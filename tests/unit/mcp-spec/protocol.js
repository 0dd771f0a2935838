// What the test server answers. It is healthy, and each test bends one thing.

export const modern = '2026-07-28';
export const key = (name) => `io.modelcontextprotocol/${name}`;
export const failure = (id, code, data) => ({ jsonrpc: '2.0', id, error: { code, message: 'No', data } });
export const success = (id, result) => ({ jsonrpc: '2.0', id, result });
export const notice = (method, params) => ({ jsonrpc: '2.0', method: `notifications/${method}`, params });

const refuse = (code, data) => {
  throw Object.assign(new Error('refused'), { code, data });
};

const tools = () => [
  {
    name: 'erase_notes',
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
    _meta: { 'com.example/a': 1 },
  },
  {
    name: 'count_words',
    inputSchema: {
      type: 'object',
      properties: { text: { type: 'string', 'x-mcp-header': 'Text' }, tree: { $ref: '#/$defs/tree' } },
      $defs: { tree: { type: 'array', items: { $ref: '#/$defs/tree' } } },
    },
    outputSchema: { type: 'object', properties: { words: { type: 'integer' } }, required: ['words'] },
  },
  { name: 'last_page', inputSchema: { type: 'object' } },
];

function page(list, items, { cursor }) {
  if (cursor === undefined)
    return { [list]: items.slice(0, 2), nextCursor: items.length > 2 ? '' : undefined };
  return cursor === '' && items.length > 2 ? { [list]: items.slice(2) } : refuse(-32602);
}

function methodsOf({ version, ran }, send) {
  const isModern = version === modern;
  const capabilities = {
    tools: { listChanged: true },
    resources: { subscribe: true },
    prompts: {},
    logging: {},
    completions: {},
    ...(version === '2025-11-25' && { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } }),
    ...(isModern && { extensions: { 'com.example/notes': {} } }),
  };
  const prompts = [{ name: 'summarize' }, { name: 'translate', arguments: [{ name: 'to', required: true }] }];
  const resources = [
    { uri: 'notes://today', name: 'today' },
    { uri: 'notes://logo', name: 'logo' },
  ];
  const shared = {
    'tools/list': (params) => page('tools', tools(), params),
    'prompts/list': (params) => page('prompts', prompts, params),
    'resources/list': (params) => page('resources', resources, params),
    'resources/templates/list': (params) =>
      page('resourceTemplates', [{ uriTemplate: 'notes://by/{day}{?a.b,c*}', name: 'by' }], params),
    'tools/call'({ name, arguments: given, _meta }) {
      if (!tools().some((tool) => tool.name === name)) refuse(-32602);
      ran.push([name, given]);
      for (const progress of [1, 2])
        send(notice('progress', { progressToken: _meta.progressToken, progress }));
      if (!isModern) send(notice('message', { level: 'info', data: 'counting' }));
      const structuredContent = { words: given.text.split(' ').length };
      return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
    },
    'resources/read'({ uri }) {
      if (uri === 'notes://logo')
        return isModern
          ? { resultType: 'input_required', requestState: 'a' }
          : { contents: [{ uri, blob: 'AAA=' }] };
      if (uri === 'notes://today') return { contents: [{ uri, text: 'Buy milk.' }] };
      refuse(isModern || !uri ? -32602 : -32002);
    },
    'prompts/get': ({ name }) =>
      name === 'summarize'
        ? { messages: [{ role: 'user', content: { type: 'text', text: 'Summarize.' } }] }
        : refuse(-32602),
    'completion/complete': ({ ref }) =>
      ref.uri || ref.name === 'translate' ? { completion: { values: [] } } : refuse(-32602),
  };
  if (isModern)
    return { ...shared, 'server/discover': () => ({ supportedVersions: [version], capabilities }) };
  return {
    ...shared,
    ...Object.fromEntries(
      ['ping', 'resources/subscribe', 'resources/unsubscribe'].map((method) => [method, () => ({})]),
    ),
    ...Object.fromEntries(
      ['get', 'result', 'cancel'].map((method) => [`tasks/${method}`, () => refuse(-32602)]),
    ),
    initialize: () => ({
      protocolVersion: version,
      capabilities,
      serverInfo: { name: 'notes', version: '1' },
    }),
    'logging/setLevel': ({ level }) => (level === 'debug' ? {} : refuse(-32602)),
    'tasks/list': () => ({ tasks: [] }),
  };
}

function checkMeta({ method, params: { _meta = {} } = {} }, { lax }) {
  const requested = _meta[key('protocolVersion')];
  if (method === 'initialize') refuse(-32022, { supported: [modern], requested: '2025-11-25' });
  if (!requested || (!_meta[key('clientCapabilities')] && lax !== 'meta')) refuse(-32602);
  if (requested !== modern && lax !== 'version') refuse(-32022, { supported: [modern], requested });
  if (_meta[key('logLevel')] === 'loud') refuse(-32602);
}

function healthy(message, setup) {
  if (message === undefined) return [failure(null, -32700)];
  if (message?.result) return [];
  if (typeof message?.method !== 'string' || message.jsonrpc !== '2.0')
    return [failure(message?.id ?? null, -32600)];
  const { id, method, params = {} } = message;
  if (id === undefined) return [];
  const sent = [];
  try {
    if (setup.version === modern) checkMeta(message, setup);
    if (method === 'subscriptions/listen')
      return [
        notice('subscriptions/acknowledged', {
          notifications: params.notifications,
          _meta: { [key('subscriptionId')]: id },
        }),
      ];
    const result = methodsOf(setup, (each) => sent.push(each))[method]?.(params) ?? refuse(-32601);
    const always = {
      resultType: 'complete',
      ttlMs: 0,
      cacheScope: 'private',
      _meta: { [key('serverInfo')]: { name: 'notes', version: '1' } },
    };
    return [...sent, success(id, setup.version === modern ? { ...always, ...result } : result)];
  } catch (error) {
    if (!error.code) throw error;
    return [failure(id, error.code, error.data)];
  }
}

export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The messages to send for one that came. `setup.reply` may change them, and `connection.die()` ends the server. */
export function repliesTo(message, setup, connection) {
  if (typeof message?.params === 'string') return [failure(message.id, -32600)];
  if (Array.isArray(message) && message.length > 0 && setup.lax !== 'batch')
    return [message.flatMap((each) => repliesTo(each, setup, connection))];
  const replies = healthy(message, setup);
  return setup.reply?.(message, replies, connection) ?? replies;
}
