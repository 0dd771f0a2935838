import { oneLine } from '../util/printable.ts';

export interface Progress {
  step(text: string): void;
  end(): void;
}

const clearLine = '\r\x1b[K';

/** Says on standard error what a target is doing: in one live line on a terminal, and in plain lines elsewhere. */
export function showProgress(label: string): Progress {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') {
    return { step: (text) => console.error(oneLine(`${label}: ${text}`)), end() {} };
  }
  const startedAt = Date.now();
  let doing = 'starting';
  function draw() {
    const seconds = Math.floor((Date.now() - startedAt) / 1000);
    stderr.write(clearLine + oneLine(`${label} (${seconds}s): ${doing}`, (stderr.columns || 80) - 1));
  }
  const timer = setInterval(draw, 1000);
  return {
    step(text) {
      doing = text;
      draw();
    },
    end() {
      clearInterval(timer);
      stderr.write(clearLine);
    },
  };
}
