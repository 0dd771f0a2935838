import { inputRequired, inputResponse } from '@modelcontextprotocol/server';
import { say } from './content.js';

// The suite fixes the field names, the defaults and the values that it answers with.
const defaults = {
  name: { type: 'string', default: 'John Doe' },
  age: { type: 'integer', default: 30 },
  score: { type: 'number', default: 95.5 },
  status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
  verified: { type: 'boolean', default: true },
};

const titles = ['Small', 'Medium', 'Large'];
const numbered = (prefix) => titles.map((_, index) => `${prefix}${index + 1}`);
const untitled = { type: 'string', enum: numbered('option') };
const titled = numbered('value').map((value, index) => ({ const: value, title: titles[index] }));

const choices = {
  untitledSingle: untitled,
  titledSingle: { type: 'string', oneOf: titled },
  legacyEnum: { type: 'string', enum: numbered('opt'), enumNames: titles },
  untitledMulti: { type: 'array', items: untitled },
  titledMulti: { type: 'array', items: { anyOf: titled } },
};

/** Tools that show the user a form and report what came back. */
export function addFormTools(server) {
  const tool = (name, message, properties) =>
    server.registerTool(name, { description: message }, ({ mcpReq }) => {
      const { kind, action, content } = inputResponse(mcpReq.inputResponses, 'form');
      if (kind === 'elicit') return say(JSON.stringify({ action, content }));
      const form = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties } });
      return inputRequired({ inputRequests: { form } });
    });

  tool('test_elicitation_sep1034_defaults', 'A form with a default in every field.', defaults);
  tool('test_elicitation_sep1330_enums', 'A form with every kind of choice.', choices);
}
