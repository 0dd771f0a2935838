import { createServer } from 'node:http';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

// Like most real products: one useful tool, and none of the conformance suite's fixtures.
function createWordCounter() {
  const server = new McpServer({ name: 'example-word-counter', version: '1.0.0' });
  server.registerTool(
    'count_words',
    { description: 'Counts the words in a text.', inputSchema: z.object({ text: z.string() }) },
    ({ text }) => ({ content: [{ type: 'text', text: String(text.match(/\S+/g)?.length ?? 0) }] }),
  );
  return server;
}

const serve = toNodeHandler(createMcpHandler(createWordCounter));
const hostIsLocal = localhostHostValidation();
const originIsLocal = localhostOriginValidation();

const http = createServer((request, response) => {
  if (!hostIsLocal(request, response) || !originIsLocal(request, response)) return;
  if (request.url.split('?')[0] === '/mcp') serve(request, response);
  else response.writeHead(404).end();
});

http.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Counting words at http://127.0.0.1:${http.address().port}/mcp`);
});
