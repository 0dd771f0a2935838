import { checkServer } from '../../../src/suites/mcp-spec/check.ts';
import { Server } from '../../../src/suites/mcp-spec/server.ts';
import { failure } from './protocol.js';
import { listen, spawn } from './transports.js';

export const countWords = { tool: 'count_words', arguments: { text: 'two words' } };

/** Runs the rules against the test server. `ran` lists the tools that it ran. */
export async function check(given) {
  const setup = {
    version: '2025-11-25',
    transport: 'stdio',
    calls: [countWords],
    ran: [],
    connections: 0,
    ...given,
  };
  const http = setup.transport === 'stdio' ? undefined : await listen(setup);
  const headers = setup.headers ?? (setup.isProtected ? { Authorization: 'Bearer right-CANARY' } : {});
  const access = http
    ? { reach: async () => ({ url: http.url, headers, isLocal: !setup.isRemote }) }
    : { spawn: () => spawn(setup) };
  const { limit = 5000, asked = setup.version, calls, only } = setup;
  const server = new Server({
    access,
    version: asked,
    limit,
    startLimit: limit,
    signal: new AbortController().signal,
  });
  const { outcomes, stopped } = await checkServer(server, { calls, callLimit: limit, only }).finally(
    http?.close,
  );
  const ids = (fits) =>
    outcomes
      .filter(({ findings }) => fits(findings))
      .map(({ rule }) => rule.id)
      .sort();
  return {
    server,
    outcomes,
    stopped: stopped?.reason,
    ran: setup.ran,
    failed: ids((all) => all.some(({ problem }) => problem)),
    blocked: ids((all) => all.some(({ blocked }) => blocked)),
    passed: ids((all) => all.every(({ problem, blocked }) => !problem && !blocked)),
    outcome: (id) => outcomes.find(({ rule }) => rule.id === id),
    problems: (id) =>
      outcomes
        .filter(({ rule }) => !id || rule.id === id)
        .flatMap(({ findings }) => findings.flatMap(({ problem }) => problem ?? [])),
  };
}

/** A defect that replaces the replies to a method, wherever `change` gives a list. */
export const on = (method, change) => ({
  reply: (message, replies, connection) =>
    message?.method === method ? change(message, replies, connection) : undefined,
});

/** A defect that edits a method's results in place. */
export const result = (method, change) =>
  on(method, (message, replies, connection) => {
    if (replies.at(-1)?.result) change(replies.at(-1).result, message.params, connection);
  });

/** A defect of the first tool, or of `count_words`. */
export const tool = (change, index = 0) =>
  result('tools/list', ({ tools }, params) => params?.cursor === undefined && change(tools[index]));

export const refuses = (method, code) => on(method, ({ id }) => [failure(id, code)]);

/** A defect that replaces a method's errors. */
export const instead = (method, change) =>
  on(method, (message, [reply]) =>
    reply?.error && message.params && Object.keys(message.params).some((name) => name !== '_meta')
      ? [change(message.id, message.params)].flat()
      : undefined,
  );
