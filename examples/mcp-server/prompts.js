import { completable } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { embedded, image, text } from './content.js';
import { ask, askUser } from './questions.js';

const words = ['parcel', 'parrot', 'pebble', 'test'];
const twoWords = z.object({
  arg1: completable(z.string(), (typed) => words.filter((word) => word.startsWith(typed))),
  arg2: z.string(),
});
const oneResource = z.object({ resourceUri: z.string() });
const askTopic = askUser('What should the prompt be about?', { context: z.string() });

const fromUser = (...parts) => ({ messages: parts.map((content) => ({ role: 'user', content })) });

export function addPrompts(server) {
  const prompt = (name, description, argsSchema, build) =>
    server.registerPrompt(name, { description, argsSchema }, build);

  prompt('test_simple_prompt', 'Fixed text.', undefined, () => fromUser(text('Say something short.')));
  prompt('test_prompt_with_arguments', 'Compares two words.', twoWords, ({ arg1, arg2 }) =>
    fromUser(text(`Compare ${arg1} with ${arg2}.`)),
  );
  prompt('test_prompt_with_embedded_resource', 'Embeds a resource.', oneResource, ({ resourceUri }) =>
    fromUser(embedded(resourceUri, 'text/plain', 'A resource inside a prompt.'), text('Summarize it.')),
  );
  prompt('test_prompt_with_image', 'Shows an image.', undefined, () =>
    fromUser(image, text('Name its color.')),
  );
  prompt('test_input_required_result_prompt', 'Asks the user for a topic.', undefined, (context) =>
    ask(context, { user_context: askTopic }, ({ user_context }) =>
      fromUser(text(`Write about ${user_context.context}.`)),
    ),
  );
}
