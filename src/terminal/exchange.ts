import type { Exchange } from '../model/facts.ts';
import { exchangeParts, shapeNote } from '../site/evidence/exchange.ts';
import { oneLine } from '../util/printable.ts';
import { bold, dim } from './style.ts';

/** An exchange for the terminal. The bar keeps a line of it from being taken for a command to the CI system. */
export function exchangeLines(exchange: Exchange, indent = '  '): string[] {
  const { title, place, ending, shapeOnly } = exchange;
  const remarks = [ending, place && `The fault is at ${place}.`, shapeOnly && shapeNote];
  return [
    `${dim('>')} ${bold(oneLine(title))}  ${oneLine(remarks.filter(Boolean).join(' '))}`.trimEnd(),
    ...exchangeParts(exchange).flatMap(({ label, text, isCommand }) => [
      dim(`  ${label}:`),
      // Each line of a command starts with Verdicts' own words, and a bar would spoil copying it.
      ...text
        .split('\n')
        .map((line) =>
          isCommand && /^(?:curl|SESSION=|\{ printf)/.test(line)
            ? `    ${line}`
            : `  ${dim('|')} ${line}`.trimEnd(),
        ),
    ]),
  ].map((line) => indent + line);
}

/** The exchanges behind one result, and the file that holds them whole. */
export function exchangesLines(exchanges: Exchange[] = [], indent = '  '): string[] {
  const files = new Set(exchanges.flatMap(({ file }) => file ?? []));
  return [
    ...exchanges.flatMap((exchange) => exchangeLines(exchange, indent)),
    ...[...files].map((file) => indent + dim(`In full, where the target was run: ${oneLine(file)}`)),
  ];
}
