import { acceptedContent, inputRequired, inputResponse } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { text } from './content.js';

// A question is a request to the client and a way to read its answer, which is undefined until it is valid.

export function askUser(message, fields) {
  const requestedSchema = z.object(fields);
  return {
    request: inputRequired.elicit({ message, requestedSchema }),
    read: (responses, key) => acceptedContent(responses, key, requestedSchema),
  };
}

export function askModel(prompt) {
  return {
    request: inputRequired.createMessage({
      messages: [{ role: 'user', content: text(prompt) }],
      maxTokens: 100,
    }),
    read: (responses, key) => inputResponse(responses, key).result?.content,
  };
}

export const askRoots = {
  request: inputRequired.listRoots(),
  read: (responses, key) => inputResponse(responses, key).roots,
};

export const askName = askUser('Who is calling?', { name: z.string() });
export const askToConfirm = askUser('Go ahead?', { ok: z.boolean() });

export const requestsOf = (questions) =>
  Object.fromEntries(Object.entries(questions).map(([key, { request }]) => [key, request]));

/**
 * Calls `finish` once every question has an answer, and until then asks the client.
 * The SDK turns the questions into requests to the client on a 2025 connection.
 */
export function ask({ mcpReq }, questions, finish, requestState) {
  const keys = Object.keys(questions);
  if (keys.some((key) => ['decline', 'cancel'].includes(inputResponse(mcpReq.inputResponses, key).action))) {
    throw new Error('The user chose not to answer.');
  }
  const answers = keys.map((key) => [key, questions[key].read(mcpReq.inputResponses, key)]);
  if (answers.every(([, answer]) => answer !== undefined)) return finish(Object.fromEntries(answers));
  return inputRequired({ inputRequests: requestsOf(questions), requestState });
}
