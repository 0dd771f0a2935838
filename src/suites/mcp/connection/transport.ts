import { addMessages, addStrayText, type Exchange } from './exchange.ts';
import { isAnswer, messagesIn, type Message } from './messages.ts';

/** `http` is Streamable HTTP, and `sse` the older HTTP+SSE. */
export type Transport = 'stdio' | 'http' | 'sse';

/** Carries a session's messages over one transport. */
export interface Connection {
  /** Starts to send. What comes back is added to the exchange. */
  send(exchange: Exchange): void;
  /** Present over stdio and HTTP+SSE, where all answers come on one stream. */
  inbox?: Inbox;
  close(): Promise<void>;
}

/** What a connection tells its session. */
export interface Listener {
  /** An exchange has changed, or the connection has closed. */
  changed(): void;
  received(message: Message): void;
}

/** Assigns each message on a shared stream to its exchange. */
export class Inbox {
  /** Gets each message whose id matches no other exchange. */
  current?: Exchange;
  /** Why the stream has closed. It completes the sentence "The server …". */
  closed?: string;
  readonly #byId = new Map<unknown, Exchange>();
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  expect(exchange: Exchange): void {
    if (exchange.sent.id !== undefined) this.#byId.set(String(exchange.sent.id), exchange);
  }

  deliver(text: string): void {
    const messages = messagesIn(text);
    const answer = messages.find(isAnswer);
    // Ids are compared as text, so that one of the wrong type fails only `ids-unchanged`.
    const exchange = (answer && this.#byId.get(String(answer.id))) ?? this.current;
    if (!exchange || !text.trim()) return;
    if (messages.length === 0) addStrayText(exchange, text);
    else addMessages(exchange, text, messages);
    // An error with no id may be a late reply to something else, so the request's own response replaces it.
    if (answer && exchange.response?.id == null) exchange.response = answer;
    for (const message of messages) this.#listener.received(message);
    this.#listener.changed();
  }

  close(why: string): void {
    this.closed ??= why;
    this.#listener.changed();
  }
}
