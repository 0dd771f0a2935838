import { randomUUID } from 'node:crypto';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';

/** Serves 2025-11-25 with sessions, which sampling and elicitation need at that version. */
export function createSessionHandler(createServer) {
  const sessions = new Map();

  async function open(request) {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
      eventStore: createEventStore(),
      retryInterval: 500,
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  return (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id === null) return open(request);
    return sessions.get(id)?.handleRequest(request) ?? new Response('No such session.', { status: 404 });
  };
}

/** Keeps a session's events so that a client can resume a stream. An event's id is its index. */
function createEventStore() {
  const events = [];
  return {
    storeEvent: async (streamId, message) => String(events.push({ streamId, message }) - 1),
    getStreamIdForEventId: async (id) => events[Number(id)]?.streamId,
    async replayEventsAfter(lastId, { send }) {
      const { streamId } = events[Number(lastId)];
      for (let id = Number(lastId) + 1; id < events.length; id++) {
        if (events[id].streamId === streamId) await send(String(id), events[id].message);
      }
      return streamId;
    },
  };
}
