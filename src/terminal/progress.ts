import { oneLine } from '../util/printable.ts';

interface Progress {
  step(text: string): void;
  end(): void;
}

const clearLine = '\r\x1b[K';

/** What each running target is doing. They share the terminal's last line. */
const running = new Map<string, { startedAt: number; doing: string }>();
let timer: NodeJS.Timeout | undefined;
let printing = 0;

function draw() {
  const parts = [...running].map(
    ([label, { startedAt, doing }]) => `${label} (${Math.floor((Date.now() - startedAt) / 1000)}s): ${doing}`,
  );
  const line = printing > 0 ? '' : oneLine(parts.join(' · '), (process.stderr.columns || 80) - 1);
  process.stderr.write(clearLine + line);
}

/** Says on standard error what a target is doing: in one live line on a terminal, and in plain lines elsewhere. */
export function showProgress(label: string): Progress {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') {
    return { step: (text) => console.error(oneLine(`${label}: ${text}`)), end() {} };
  }
  const state = { startedAt: Date.now(), doing: 'starting' };
  running.set(label, state);
  timer ??= setInterval(() => running.size > 0 && draw(), 1000).unref();
  return {
    step(text) {
      state.doing = text;
      draw();
    },
    end() {
      running.delete(label);
      draw();
    },
  };
}

/** Keeps the live line out of the way while `print` runs. */
export async function withoutProgress(print: () => unknown): Promise<void> {
  printing++;
  if (running.size > 0) draw();
  try {
    await print();
  } finally {
    printing--;
  }
}
