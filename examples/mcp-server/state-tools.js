import { randomBytes } from 'node:crypto';
import { createRequestStateCodec, inputRequired } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { say } from './content.js';
import { ask, askModel, askName, askRoots, askToConfirm, askUser, requestsOf } from './questions.js';

/** Signs the state that travels through the client. The key lasts as long as the process. */
export const stateCodec = createRequestStateCodec({ key: randomBytes(32) });

const askColor = askUser('Pick a color.', { color: z.string() });

/** Tools that carry their earlier answers from round to round in `requestState`. */
export function addStateTools(server) {
  const tool = (name, description, ...rounds) =>
    server.registerTool(name, { description }, (context) => converse(context, name, rounds));

  tool('test_input_required_result_request_state', 'Asks to confirm.', { confirm: askToConfirm });
  tool('test_input_required_result_tampered_state', 'Refuses altered state.', { confirm: askToConfirm });
  tool(
    'test_input_required_result_multi_round',
    'Asks twice in turn.',
    { step1: askName },
    { step2: askColor },
  );
  tool('test_input_required_result_multiple_inputs', 'Asks three things at once.', {
    user_name: askName,
    greeting: askModel('Say hello.'),
    client_roots: askRoots,
  });
}

async function converse(context, tool, rounds) {
  async function begin(round, answers) {
    if (round === rounds.length) return say(`state-ok: ${JSON.stringify(answers)}`);
    const requestState = await stateCodec.mint({ tool, round, answers });
    return inputRequired({ inputRequests: requestsOf(rounds[round]), requestState });
  }

  const state = context.mcpReq.requestState();
  if (state?.tool !== tool) return begin(0, {});
  const next = (answers) => begin(state.round + 1, { ...state.answers, ...answers });
  return ask(context, rounds[state.round], next, await stateCodec.mint(state));
}
