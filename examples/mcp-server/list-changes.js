import { InMemoryServerEventBus } from '@modelcontextprotocol/server';
import { say } from './content.js';

/** Carries changes to `subscriptions/listen` streams, which outlive the request that made the change. */
export const bus = new InMemoryServerEventBus();

const listed = { tool: false, prompt: false };

/** A tool and a prompt that come and go, and a tool that switches each. */
export function addListChanges(server) {
  const description = 'Comes and goes.';
  const spares = {
    tool: server.registerTool('spare_tool', { description }, () => say('Here for now.')),
    prompt: server.registerPrompt('spare_prompt', { description }, () => ({ messages: [] })),
  };
  for (const [kind, spare] of Object.entries(spares)) {
    spare.update({ enabled: listed[kind] });
    server.registerTool(`test_trigger_${kind}_change`, { description: `Adds or removes a ${kind}.` }, () => {
      listed[kind] = !listed[kind];
      spare.update({ enabled: listed[kind] });
      bus.publish({ kind: `${kind}s_list_changed` });
      return say(`The spare ${kind} is ${listed[kind] ? 'listed' : 'gone'}.`);
    });
  }
}
