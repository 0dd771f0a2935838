import type { Facts } from '../model/facts.ts';

export const runFile = 'run.json';
export const factsFile = 'facts.json';

/** JSON with one scenario a line, which is compact and still gives git a useful diff. */
export function encodeFacts({ scenarios, ...others }: Facts): string {
  const lines = scenarios.map((scenario) => JSON.stringify(scenario)).join(',\n');
  const rest = Object.entries(others).flatMap(([key, value]) =>
    value === undefined ? [] : `,\n"${key}":${JSON.stringify(value)}`,
  );
  return `{"scenarios":[\n${lines}\n]${rest.join('')}}\n`;
}

/** The scenarios' lines in what `encodeFacts` wrote, and that text with only some of them. */
export function splitFacts(text: string) {
  const [start, end] = [text.indexOf('\n') + 1, text.indexOf('\n]')];
  if (!text.startsWith('{"scenarios":[\n{') || end < start) return undefined;
  return {
    lines: text.slice(start, end).split(',\n'),
    withOnly: (lines: string[]) => text.slice(0, start) + lines.join() + text.slice(end),
  };
}

/** Whether a path stays inside its run's folder on every system. */
export function isEvidencePath(path: string): boolean {
  return path !== runFile && path.split('/').every((segment) => /^[^.\\:\0][^\\:\0]*$/.test(segment));
}
