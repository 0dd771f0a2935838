import { McpServer } from '@modelcontextprotocol/server';
import { addFormTools } from './form-tools.js';
import { addInputTools } from './input-tools.js';
import { addListChanges } from './list-changes.js';
import { addPrompts } from './prompts.js';
import { addResources } from './resources.js';
import { addSchemaTools } from './schema-tools.js';
import { addStateTools, stateCodec } from './state-tools.js';
import { addTaskTools, tasks } from './task-tools.js';
import { addTools } from './tools.js';

// Off unless asked for: the suite's unscored task scenarios spend seconds waiting for jobs.
const withTasks = process.env.WITH_TASKS === '1';

/** One instance serves a 2025 session, a 2026 request or a stdio connection. */
export function createFixtureServer() {
  const server = new McpServer(
    { name: 'example-fixture-server', version: '1.0.0' },
    {
      capabilities: { logging: {}, resources: { subscribe: true } },
      requestState: { verify: stateCodec.verify },
      extensions: withTasks ? [tasks] : [],
    },
  );
  addTools(server);
  addSchemaTools(server);
  addInputTools(server);
  addFormTools(server);
  addStateTools(server);
  if (withTasks) addTaskTools(server);
  addResources(server);
  addPrompts(server);
  addListChanges(server);
  return server;
}
