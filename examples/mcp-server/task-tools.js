import { setTimeout as sleep } from 'node:timers/promises';
import { INTERNAL_ERROR } from '@modelcontextprotocol/server';
import {
  declaresTasksExtension,
  InMemoryTaskStore,
  TasksExtension,
} from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { say } from './content.js';
import { ask, askName, askUser, requestsOf } from './questions.js';

const store = new InMemoryTaskStore();
export const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100 });

const named = z.object({ name: z.string() });
const timed = z.object({ seconds: z.number().min(0).max(600) });
const askToDelete = askUser('Delete the file?', { confirm: z.boolean() });

/** Tools for the tasks extension: all but `greet` can answer with a task and finish later. */
export function addTaskTools(server) {
  const job = (name, description, work) =>
    server.registerTool(name, { description }, (context) => start(context, work));

  server.registerTool('greet', { description: 'Greets at once.', inputSchema: named }, ({ name }) =>
    say(`Hello, ${name}!`),
  );
  server.registerTool(
    'slow_compute',
    { description: 'Waits.', inputSchema: timed },
    ({ seconds }, context) => {
      const wait = ({ signal }) => sleep(seconds * 1000, say(`Waited ${seconds} s.`), { signal });
      return declaresTasksExtension(context) ? start(context, wait) : wait(context.mcpReq);
    },
  );
  job('failing_job', 'Ends in a tool error.', async () => ({
    ...say('This job always fails.'),
    isError: true,
  }));
  job('protocol_error_job', 'Ends in a protocol error.', () =>
    Promise.reject(new Error('This job always crashes.')),
  );
  job('confirm_delete', 'Waits for a confirmation, and deletes nothing.', collect({ confirm: askToDelete }));
  job('multi_input', 'Waits for two answers.', collect({ name: askName, confirm: askToDelete }));
  server.registerTool(
    'test_tool_with_task',
    { description: 'Asks for a name, then starts a task.' },
    (context) =>
      ask(context, { user_name: askName }, ({ user_name }) =>
        start(context, async () => say(`Hello, ${user_name.name}!`)),
      ),
  );
}

const collect = (questions) => async (task) =>
  say(JSON.stringify(await task.requireInput(requestsOf(questions))));

async function start(context, work) {
  const created = await tasks.create(context);
  const task = store.handle(created.taskId);
  work(task).then(
    (result) => task.complete(result),
    ({ message }) => task.signal.aborted || task.fail({ code: INTERNAL_ERROR, message }),
  );
  return created;
}
