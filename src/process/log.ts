import { closeSync, openSync, writeFileSync } from 'node:fs';
import { printable } from '../util/printable.ts';

const maxLogBytes = 8 * 2 ** 20;
const tailBytes = 16 * 2 ** 10;
const tailLines = 20;

interface Log {
  write(chunk: Buffer): void;
  /** The last lines, as printable text. */
  tail(): string;
  close(): void;
}

/** A log that keeps the start and the end of its output, and so stays small under a flood. */
export function openLog(path?: string): Log {
  let file = path === undefined ? undefined : openSync(path, 'a');
  let end = Buffer.alloc(0);
  let size = 0;

  function save(data: Buffer | string) {
    try {
      if (file !== undefined) writeFileSync(file, data);
    } catch {
      // The run can go on without its log. A full disk is reported when the run is stored.
    }
  }

  function tail() {
    const text = printable(end.toString());
    // Drops the first word. It may be the end of a secret that was cut, which redaction would miss.
    const whole = size > end.length ? text.replace(/^\S*/, '') : text;
    return whole.trimEnd().split('\n').slice(-tailLines).join('\n');
  }

  return {
    tail,
    write(chunk) {
      if (size < maxLogBytes) save(chunk.subarray(0, maxLogBytes - size));
      size += chunk.length;
      end = Buffer.concat([end, chunk.subarray(-tailBytes)]).subarray(-tailBytes);
    },
    close() {
      if (size > maxLogBytes)
        save(`\n[Cut here: ${size} bytes were written. The last lines follow.]\n${tail()}\n`);
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}
