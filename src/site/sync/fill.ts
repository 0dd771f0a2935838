import { InputError, problemsIn, suggest, throwIfAny } from '../../util/problem.ts';
import { directiveNames, expandDirective } from '../directives/expand.ts';
import { isDirective, parse, readDirective } from '../directives/parse.ts';
import { toMarkdown } from '../document/markdown.ts';
import type { Directive, ViewContext } from '../types.ts';
import { findBlocks, type MarkedBlock } from './markers.ts';

const stamp = '\uE000';

/** What may come before a block's marker on its line: `>`, list markers and indentation. */
const containerPrefix = /^(?:\s|>|[-*+]\s|\d+[.)]\s)*$/;

function directiveOf({ directive: typed, under }: MarkedBlock): Directive {
  const name = /^:*([\w-]*)/.exec(typed)?.[1] ?? '';
  if (name === 'claim')
    throw new InputError({
      message: ':::claim cannot be synced',
      hint: 'Use `:verdict[id]` or `::requires{id=…}`.',
    });
  if (!directiveNames.includes(name)) {
    throw new InputError({
      message: `"${name}" is no directive`,
      hint: name ? suggest(name, directiveNames) : 'Name one, as in `<!-- verdicts:start ::overview -->`.',
    });
  }
  // A marker may leave out the directive's colons.
  const isInline = name === 'verdict' || name === 'count';
  const [block, ...rest] = parse((isInline ? ':' : '::') + typed.replace(/^:*/, '')).children;
  const [node, ...after] = block?.type === 'paragraph' ? block.children : [block];
  if (!node || !isDirective(node) || rest.length + after.length > 0) {
    throw new InputError({
      message: `"${typed}" cannot be read as one directive`,
      hint: 'Write it as in `::matrix{target=server}`, with quotes around a value that has spaces.',
    });
  }
  const { directive } = readDirective(node, under);
  return name === 'count'
    ? { ...directive, attributes: { unit: 'scenarios', ...directive.attributes } }
    : directive;
}

/** A block's content, and the same with a placeholder for each stamp. */
function contentOf(block: MarkedBlock, context: ViewContext): [text: string, pattern: string] {
  const directive = directiveOf(block);
  const nodes = expandDirective(directive, context)?.nodes;
  if (!nodes)
    throw new InputError({ message: ':verdict names no claim', hint: 'Write `:verdict[claim-id]`.' });
  const startsLine = containerPrefix.test(block.before);
  if (!startsLine && directive.kind !== 'text') {
    throw new InputError({
      message: `::${directive.name} cannot be used within a line`,
      hint: 'Put its markers on lines of their own.',
    });
  }
  // The document lives elsewhere, so a link into the site works only when its address is known.
  const { origin } = context.address;
  const resolve = (url: string) => (url.startsWith('/') ? origin && origin + url : url);
  const indent = block.before.replace(/[^>\t]/g, ' ');
  const laidOut = (markdown: string) =>
    startsLine
      ? `${['', '', ...markdown.split('\n'), ''].map((line, index) => (index ? indent + line : '').trimEnd()).join('\n')}\n${indent}`
      : markdown;
  const options = { resolve, inTable: block.inTable };
  return [laidOut(toMarkdown(nodes, options)), laidOut(toMarkdown(nodes, { ...options, stamp }))];
}

/** Lines without what a Markdown formatter may change: padding, rules, escapes and blank lines. */
function withoutFormatting(markdown: string): string[] {
  const plain = (line: string) =>
    line
      .replace(/\\(?=\W|_)/g, '')
      .replace(/-{3,}/g, '---')
      .replace(/\s+/g, '');
  return markdown.split('\n').map(plain).filter(Boolean);
}

/** Whether a line matches the pattern, where each stamp matches any text that holds no verdict. */
function fits(line: string, pattern: string): boolean {
  const [first = '', ...parts] = pattern.split(stamp);
  if (parts.length === 0 || !line.startsWith(first)) return line === pattern;
  let at = first.length;
  return parts.every((part, index) => {
    const start = index === parts.length - 1 ? line.length - part.length : line.indexOf(part, at);
    const isMatch =
      start >= at && line.startsWith(part, start) && !/passed|failed|blocked/i.test(line.slice(at, start));
    at = start + part.length;
    return isMatch;
  });
}

function sameLines(
  written: string,
  wanted: string,
  isSame: (line: string, other: string) => boolean,
): boolean {
  const [lines, others] = [withoutFormatting(written), withoutFormatting(wanted)];
  return lines.length === others.length && lines.every((line, index) => isSame(line, others[index] ?? ''));
}

export interface Filled {
  text: string;
  blocks: number;
  /** The blocks that changed in more than a run's date, commit or digests. */
  outdated: Pick<MarkedBlock, 'line' | 'directive'>[];
}

/** A document with each marked block filled. All else stays as it is, line endings included. */
export function fillDocument(document: string, file: string, site: ViewContext): Filled {
  const context = { ...site, permalinks: true };
  const source = document.replace(/^\uFEFF/, '');
  const { found, problems } = findBlocks(source);
  const lineEnding = /\r?\n/.exec(source)?.[0] ?? '\n';
  const filled: Filled = {
    text: document.slice(0, document.length - source.length),
    blocks: found.length,
    outdated: [],
  };
  let at = 0;
  for (const block of found) {
    try {
      const [text, pattern] = contentOf(block, context);
      const written = source.slice(block.from, block.to);
      const isCurrent = sameLines(written, text, Object.is);
      if (!isCurrent && !sameLines(written, pattern, fits)) filled.outdated.push(block);
      filled.text += source.slice(at, block.from) + (isCurrent ? written : text.replaceAll('\n', lineEnding));
      at = block.to;
    } catch (error) {
      for (const problem of problemsIn(error)) problems.push({ ...problem, line: block.line });
    }
  }
  throwIfAny(problems.map((problem) => ({ ...problem, file })).sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  return { ...filled, text: filled.text + source.slice(at) };
}
