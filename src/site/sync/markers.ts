import type { Problem } from '../../util/problem.ts';
import { parse, walk } from '../directives/parse.ts';

/** What lies between a start marker and its end marker. */
export interface MarkedBlock {
  directive: string;
  line: number;
  from: number;
  to: number;
  /** What stands before the start marker on its line, such as a list's indentation or a sentence. */
  before: string;
  inTable: boolean;
  /** The depth of the nearest heading above it, outside other blocks. */
  under: number;
}

const marker = /<!--\s*verdicts:(start|end)\b(.*?)-->/gs;

/** The marked blocks of a document. A marker in code is an example, and marks nothing. */
export function findBlocks(source: string): { found: MarkedBlock[]; problems: Problem[] } {
  const found: MarkedBlock[] = [];
  const problems: Problem[] = [];
  const unclosed = ({ line }: MarkedBlock) =>
    problems.push({
      line,
      message: 'this block is never closed',
      hint: 'Add `<!-- verdicts:end -->` after it.',
    });
  let open: MarkedBlock | undefined;
  let under = 1;
  let tableEnd = 0;
  for (const node of walk(parse(source))) {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    if (node.type === 'heading' && !open) under = node.depth;
    if (node.type === 'table') tableEnd = end;
    if (node.type !== 'html') continue;
    const html = source.slice(start, end);
    for (const { 0: text, 1: kind, 2: directive = '', index } of html.matchAll(marker)) {
      const at = start + index;
      const line = (node.position?.start.line ?? 1) + html.slice(0, index).split('\n').length - 1;
      if (kind === 'start') {
        if (open) unclosed(open);
        const before = source.slice(source.lastIndexOf('\n', at) + 1, at);
        open = {
          directive: directive.trim(),
          line,
          from: at + text.length,
          to: at,
          before,
          inTable: at < tableEnd,
          under,
        };
      } else if (open) {
        found.push({ ...open, to: at });
        open = undefined;
      } else
        problems.push({
          line,
          message: 'this end marker closes no block',
          hint: 'Remove it, or add its start marker.',
        });
    }
  }
  if (open) unclosed(open);
  return { found, problems };
}
