import { setTimeout as delay } from 'node:timers/promises';
import { describeExit } from '../../../model/exit.ts';
import type { RunningProcess } from '../../../process/process.ts';
import { addStrayText, decode, type Exchange } from './exchange.ts';
import { maxAnswerBytes } from './messages.ts';
import { Inbox, type Connection, type Listener } from './transport.ts';

const lineFeed = 0x0a;

export function connectStdio(process: RunningProcess, listener: Listener): Connection {
  const inbox = new Inbox(listener);
  let pending: Buffer[] = [];
  let total = 0;

  // Lines are split before they are decoded, so that bytes which are not UTF-8 can be reported.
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

  let written: Promise<Exchange | undefined> = Promise.resolve(undefined);

  async function write(exchange: Exchange, previous: Exchange | undefined) {
    const { sent } = exchange;
    // Without a pause, the server could get two messages in one read, which only `stdio-framing` should test.
    if (previous && !previous.response) await delay(10);
    const pieces = [sent.text ?? ''].flat();
    for (const piece of pieces.slice(0, -1)) {
      process.stdin.write(piece);
      await delay(20);
    }
    process.stdin.write(`${pieces.at(-1)}\n`);
    return exchange;
  }

  return {
    inbox,
    send(exchange) {
      total = 0;
      written = written.then((previous) => write(exchange, previous));
    },
    async close() {
      process.stdin.end();
      await process.stop();
      // No client would read text with no line feed after it as a message.
      const rest = Buffer.concat(pending).toString().trim();
      pending = [];
      if (rest && inbox.current && !inbox.current.response) addStrayText(inbox.current, rest);
    },
  };
}
