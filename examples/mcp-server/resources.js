import { ResourceTemplate } from '@modelcontextprotocol/server';
import { png } from './content.js';

export function addResources(server) {
  const resource = (name, description, mimeType, body) =>
    server.registerResource(name, `test://${name}`, { description, mimeType }, ({ href }) => ({
      contents: [{ uri: href, mimeType, ...body }],
    }));

  resource('static-text', 'A line of text.', 'text/plain', { text: 'This line never changes.' });
  resource('static-binary', 'One pixel.', 'image/png', { blob: png });
  resource('watched-resource', 'Text to subscribe to.', 'text/plain', { text: 'Nothing new.' });

  server.registerResource(
    'record',
    new ResourceTemplate('test://template/{id}/data', { list: undefined }),
    { description: 'The record with a given id.', mimeType: 'application/json' },
    ({ href }, { id }) => ({
      contents: [{ uri: href, mimeType: 'application/json', text: JSON.stringify({ id }) }],
    }),
  );

  // No resource here ever changes, so a subscriber is owed no update and need not be remembered.
  server.server.setRequestHandler('resources/subscribe', () => ({}));
  server.server.setRequestHandler('resources/unsubscribe', () => ({}));
}
