import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { chooseAuthProvider } from './credentials.js';
import { tour } from './tour.js';

const MAX_SIGN_INS = 3;

/** Connects to a server, signs in when it asks, and uses everything that it offers. */
export async function visit(url, settings) {
  const authProvider = chooseAuthProvider(settings);
  for (let signIns = 1; ; signIns++) {
    const client = createClient(settings.protocol);
    const transport = new StreamableHTTPClientTransport(url, { authProvider });
    try {
      await client.connect(transport);
      return await tour(client, settings.context);
    } catch (error) {
      if (!(error instanceof UnauthorizedError) || !authProvider.callback || signIns === MAX_SIGN_INS)
        throw error;
      await transport.finishAuth(authProvider.callback);
    } finally {
      await client.close();
    }
  }
}

function createClient(protocol) {
  const client = new Client(
    { name: 'example-client', version: '1.0.0' },
    {
      capabilities: { elicitation: { form: { applyDefaults: true } }, roots: {}, sampling: {} },
      versionNegotiation: { mode: protocol >= '2026-07-28' ? 'auto' : 'legacy' },
    },
  );
  // Nobody is at the keyboard and there is no model: forms keep their defaults, and prompts get one reply.
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
  client.setRequestHandler('roots/list', () => ({ roots: [] }));
  client.setRequestHandler('sampling/createMessage', () => ({
    model: 'none',
    role: 'assistant',
    content: { type: 'text', text: 'This client has no model.' },
  }));
  return client;
}
