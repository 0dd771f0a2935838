import { setTimeout as delay } from 'node:timers/promises';
import { describeExit } from '../../../model/exit.ts';
import type { RunningProcess } from '../../../process/process.ts';
import { maxAnswerBytes } from '../../mcp/connection/messages.ts';
import { Inbox, type Link, type Listener } from './link.ts';
import { decode, type Trip } from './trip.ts';

const lineFeed = 0x0a;

export function stdioLink(process: RunningProcess, listener: Listener): Link {
  const inbox = new Inbox(listener);
  let pending: Buffer[] = [];
  let total = 0;

  // Lines are cut from the bytes, so that bad UTF-8 can still be seen.
  function endLine() {
    if (inbox.current) inbox.deliver(decode(inbox.current, Buffer.concat(pending)).trimEnd());
    pending = [];
  }

  process.stdout.on('data', (chunk: Buffer) => {
    if ((total += chunk.length) > maxAnswerBytes) {
      inbox.close('wrote over 64 MB in answer to one message');
      return void process.stop();
    }
    for (let end; (end = chunk.indexOf(lineFeed)) >= 0; chunk = chunk.subarray(end + 1)) {
      pending.push(chunk.subarray(0, end));
      endLine();
    }
    pending.push(chunk);
  });
  void process.exited.then((exit) => inbox.close(describeExit(exit)));

  let written: Promise<Trip | undefined> = Promise.resolve(undefined);

  async function write(trip: Trip, previous: Trip | undefined) {
    const { sent } = trip;
    // Two messages reach the server in one read only where a rule means them to.
    if (previous && !previous.response) await delay(10);
    const pieces = [sent.text ?? ''].flat();
    for (const piece of pieces.slice(0, -1)) {
      process.stdin.write(piece);
      await delay(20);
    }
    process.stdin.write(`${pieces.at(-1)}\n`);
    return trip;
  }

  return {
    transport: 'stdio',
    inbox,
    send(trip) {
      total = 0;
      written = written.then((previous) => write(trip, previous));
    },
    async close() {
      process.stdin.end();
      await process.stop();
      // Text with no line feed after it, which no client would have read as a message.
      const rest = Buffer.concat(pending).toString().trim();
      pending = [];
      if (!rest || inbox.current?.response) return;
      inbox.current?.received.push(rest);
      inbox.current?.junk.push(rest);
    },
  };
}
