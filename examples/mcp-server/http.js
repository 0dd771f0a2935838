import { createServer } from 'node:http';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import { bus } from './list-changes.js';
import { createFixtureServer } from './server.js';
import { createSessionHandler } from './sessions.js';

const serve2025 = createSessionHandler(createFixtureServer);
const serve2026 = createMcpHandler(createFixtureServer, { legacy: 'reject', bus }).fetch;
const serve = toNodeHandler({
  fetch: async (request) => ((await isLegacyRequest(request)) ? serve2025(request) : serve2026(request)),
});
const guards = [localhostHostValidation(), localhostOriginValidation()];

const listener = createServer((request, response) => {
  if (request.url.split('?')[0] !== '/mcp') response.writeHead(404).end();
  else if (guards.every((allows) => allows(request, response))) serve(request, response);
});

listener.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${listener.address().port}/mcp`);
});
