import { setTimeout as sleep } from 'node:timers/promises';
import { audio, embedded, image, say, text } from './content.js';

const STEP_MS = 50;

/** Tools that need nothing from the client. */
export function addTools(server) {
  const tool = (name, description, run) => server.registerTool(name, { description }, run);

  tool('test_simple_text', 'Returns text.', () => say('Hello from the example server.'));
  tool('test_image_content', 'Returns an image.', () => ({ content: [image] }));
  tool('test_audio_content', 'Returns a sound.', () => ({ content: [audio] }));
  tool('test_embedded_resource', 'Returns a resource.', () => ({
    content: [embedded('test://embedded-resource', 'text/plain', 'A resource inside a result.')],
  }));
  tool('test_multiple_content_types', 'Returns text, an image and a resource.', () => ({
    content: [
      text('Three parts.'),
      image,
      embedded('test://mixed-content-resource', 'application/json', '{"part":3}'),
    ],
  }));
  tool('test_error_handling', 'Always fails.', () => {
    throw new Error('This tool always fails.');
  });
  tool('test_tool_with_logging', 'Logs as it works.', logSteps);
  tool('test_logging_tool', 'Logs as it works, if the request sets a log level.', logSteps);
  tool('test_tool_with_progress', 'Reports progress as it works.', reportProgress);
  tool('test_reconnection', 'Closes its stream before it answers.', answerAfterReconnect);
}

async function logSteps({ mcpReq }) {
  for (const step of ['Starting', 'Working', 'Finishing']) {
    await mcpReq.log('info', step);
    await sleep(STEP_MS);
  }
  return say('Logged three steps.');
}

async function reportProgress({ mcpReq }) {
  const progressToken = mcpReq._meta?.progressToken;
  for (const progress of [0, 50, 100]) {
    if (progressToken !== undefined) {
      await mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken, progress, total: 100 },
      });
    }
    await sleep(STEP_MS);
  }
  return say('Reached 100 of 100.');
}

async function answerAfterReconnect({ http }) {
  http?.closeSSE?.();
  await sleep(STEP_MS);
  return say('Answered after the stream closed.');
}
