import type { Message } from '../../mcp/connection/messages.ts';
import type { Transport } from '../versions.ts';
import { addMessages, isAnswer, messagesIn, type Trip } from './trip.ts';

/** One way to a server: a process, an event stream, or an HTTP session. */
export interface Link {
  transport: Transport;
  /** Starts to send. What comes back is added to the trip, and `watch` is told. */
  send(trip: Trip): void;
  /** Where all answers share one channel. */
  inbox?: Inbox;
  close(): Promise<void>;
}

/** What a link tells the session that uses it. */
export interface Listener {
  changed(): void;
  received(message: Message): void;
}

/** How many lines that are no messages are kept for one trip, so that a flood of logs takes no memory. */
const maxJunk = 20;

/** Deals out the messages of a shared channel to the trips that they belong to. */
export class Inbox {
  /** The trip that gets each message whose id matches no other trip. */
  current?: Trip;
  /** Why the channel has closed, to go on from "The server". */
  closed?: string;
  readonly #byId = new Map<unknown, Trip>();
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  expect(trip: Trip): void {
    if (trip.sent.id !== undefined) this.#byId.set(String(trip.sent.id), trip);
  }

  deliver(text: string): void {
    const messages = messagesIn(text);
    const answer = messages.find(isAnswer);
    // Compared as text, so that an id of the wrong type fails only the rule on ids.
    const trip = (answer && this.#byId.get(String(answer.id))) ?? this.current;
    if (!trip || !text.trim() || (messages.length === 0 && trip.junk.length >= maxJunk)) return;
    addMessages(trip, text, messages);
    if (messages.length === 0) trip.junk.push(text);
    // An error with no id may be a late reply to something else, so the request's own response replaces it.
    if (answer && trip.response?.id == null) trip.response = answer;
    for (const message of messages) this.#listener.received(message);
    this.#listener.changed();
  }

  close(why: string): void {
    this.closed ??= why;
    this.#listener.changed();
  }
}
