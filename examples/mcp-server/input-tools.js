import { CLIENT_CAPABILITIES_META_KEY } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { say } from './content.js';
import { ask, askModel, askName, askRoots, askUser } from './questions.js';

const withPrompt = z.object({ prompt: z.string() });
const withMessage = z.object({ message: z.string() });
const askCapital = askModel('Name the capital of Peru.');

const echo = (answers) => say(JSON.stringify(answers));

/** Tools that ask the client something, in one round. */
export function addInputTools(server) {
  const tool = (name, description, questions, finish = echo) =>
    server.registerTool(name, { description }, (context) => ask(context, questions, finish));
  const greet = ({ user_name }) => say(`Hello, ${user_name.name}!`);

  tool('test_input_required_result_elicitation', 'Greets the user by name.', { user_name: askName }, greet);
  tool('test_streaming_elicitation', 'Greets the user by name.', { user_name: askName }, greet);
  tool('test_input_required_result_sampling', 'Asks the model.', { capital_question: askCapital });
  tool('test_missing_capability', 'Needs the sampling capability.', { capital_question: askCapital });
  tool('test_input_required_result_list_roots', 'Lists the roots.', { client_roots: askRoots });

  server.registerTool(
    'test_sampling',
    { description: 'Relays a prompt.', inputSchema: withPrompt },
    ({ prompt }, context) => ask(context, { reply: askModel(prompt) }, echo),
  );
  server.registerTool(
    'test_elicitation',
    { description: 'Asks for account details.', inputSchema: withMessage },
    ({ message }, context) =>
      ask(context, { account: askUser(message, { username: z.string(), email: z.string() }) }, echo),
  );
  server.registerTool(
    'test_input_required_result_capabilities',
    { description: 'Asks only what the client can answer.' },
    (context) => {
      const declared =
        context.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
      const questions = Object.entries({ elicitation: askName, sampling: askCapital, roots: askRoots });
      return ask(
        context,
        Object.fromEntries(questions.filter(([capability]) => declared?.[capability])),
        echo,
      );
    },
  );
}
