// remark takes two seconds for 100,000 rows. This writes only the nodes that views use.
import type { List, RootContent, Table } from 'mdast';
import { toString } from 'mdast-util-to-string';
import type { Lines } from './nodes.ts';
import { safeLetters, safeText } from './safe.ts';

/** What could start markup, a directive, an MDX expression, math or an entity, unless it stands where it cannot. */
const markup =
  /[\\`*[\]<>|~{}$_&:#!](?<![a-zA-Z\d]_(?=[a-zA-Z\d])|&(?![#a-zA-Z])|:(?![^\s\d])|#(?=\S)|!(?!$))/g;

/** Puts a backslash before each such character. `replace` takes three times as long. */
function escapeMarkup(text: string): string {
  let escaped = '';
  let start = 0;
  while (markup.test(text)) escaped += `${text.slice(start, (start = markup.lastIndex - 1))}\\`;
  return escaped + text.slice(start);
}

function flat(text: string): string {
  return safeText(text).replace(/\s*[\n\t\u2028\u2029]\s*/g, ' ');
}

/** GFM links an address even when it is escaped, and leaves it alone only in code. */
const address = /https?:\/\/|www\.|[\w.+-]@[\w-]+\.[\w.-]*[a-z]/i;

/** Escapes text for a place where GFM does not link URLs, such as a link's label. */
export const escapeWords = (text: string): string => escapeMarkup(flat(text));

/** Most text is one safe line with no address, and a site may have a million rows. */
const mayNeedMore = new RegExp(`[^ -?A-~${safeLetters}]|:/|[wW]\\.`);

function escapeMarkdown(value: string, inTable = false): string {
  if (!mayNeedMore.test(value)) return escapeMarkup(value);
  const text = flat(value);
  if (!address.test(text)) return escapeMarkup(text);
  return text.replace(/\S+/g, (word) => (address.test(word) ? codeSpan(word, inTable) : escapeWords(word)));
}

/** Keeps a paragraph from being read as a list, heading, rule or indented code. */
function escapeLineStart(line: string): string {
  const text = line.trim();
  return /^[-+=#:\d]/.test(text) ? text.replace(/^(?=[-+=#:])|^\d+(?=[.)](?:\s|$))/, '$&\\') : text;
}

/** A run of backticks longer than any in the text. */
function fenceFor(text: string, shortest: number): string {
  let length = shortest;
  if (text.includes('`')) for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

function codeSpan(value: string, inTable: boolean): string {
  const text = flat(value).trim();
  if (!text) return '';
  // Parsers disagree on whether a pipe after a backslash ends the cell, so such pipes go between spans.
  if (inTable && text.includes('\\|')) {
    return text.replace(/\||[^|\s]+/g, (part) => (part === '|' ? '\\|' : codeSpan(part, false)));
  }
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + (inTable ? text.replaceAll('|', '\\|') : text) + padding + fence;
}

export function destination(url: string): string {
  return url.replace(/[\s<>()|\\`]/g, (mark) =>
    mark === '(' ? '%28' : mark === ')' ? '%29' : encodeURIComponent(mark),
  );
}

interface MarkdownOptions {
  /** Rewrites a link's URL. If it returns undefined, the link becomes plain text. */
  resolve?: (url: string) => string | undefined;
  /** A placeholder to write for each stamp: a run's date, commit or digest. */
  stamp?: string;
  /** The text goes into a table cell. */
  inTable?: boolean;
}

const marks = { strong: '**', emphasis: '*', delete: '~~' };

function inline(nodes: readonly RootContent[], options: MarkdownOptions): string {
  let markdown = '';
  let text = '';
  for (const node of nodes) {
    // Neighbouring texts are escaped as one, since markup could span them.
    if (node.type === 'text' || node.type === 'separator') text += node.value;
    else {
      markdown += (text && escapeMarkdown(text, options.inTable)) + phrase(node, options);
      text = '';
    }
  }
  return markdown + (text && escapeMarkdown(text, options.inTable));
}

function phrase(node: RootContent, options: MarkdownOptions): string {
  if (node.data?.stamp && options.stamp) return options.stamp;
  switch (node.type) {
    case 'inlineCode':
      return codeSpan(node.value, options.inTable ?? false);
    case 'link': {
      const url = options.resolve ? options.resolve(node.url) : node.url;
      const words = inline(node.children, options);
      if (url === undefined) return words;
      // A bracket in code would end the label of a link that starts a line, and make it a definition.
      return `[${words.includes(']:') ? escapeWords(toString(node)) : words}](${destination(url)})`;
    }
    case 'strong':
    case 'emphasis':
    case 'delete': {
      const words = inline(node.children, options).trim();
      return words && marks[node.type] + words + marks[node.type];
    }
    case 'span':
      return inline(node.children, options);
    case 'break':
      return ' ';
    case 'drawing':
      return '';
    default:
      throw new Error(`A view returned a "${node.type}" node, which has no Markdown form.`);
  }
}

function table({ children: rows }: Table, options: MarkdownOptions): string {
  const inTable = { ...options, inTable: true };
  const lines = rows.map(
    (row) => `| ${row.children.map((cell) => inline(cell.children, inTable)).join(' | ')} |`,
  );
  return lines.toSpliced(1, 0, `|${' --- |'.repeat(rows[0]?.children.length ?? 0)}`).join('\n');
}

function list({ children: items, ordered }: List, options: MarkdownOptions): string {
  const lines = items.map((item, index) => {
    const marker = ordered ? `${index + 1}. ` : '- ';
    const content = flow(item.children, options);
    return (
      marker +
      (content.includes('\n') ? content.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`) : content)
    );
  });
  return lines.join('\n');
}

function lineList({ lead, lines }: Lines, options: MarkdownOptions): string {
  // No markup spans a space, so the lead's whole words are escaped once for all lines.
  const end = lead.lastIndexOf(' ') + 1;
  const start = `- ${escapeMarkdown(lead.slice(0, end))}`;
  const written = lines.map(({ text, more }) => {
    const value = lead.slice(end) + text;
    return start + (more ? inline([{ type: 'text', value }, ...more], options) : escapeMarkdown(value));
  });
  return written.join('\n');
}

function block(node: RootContent, options: MarkdownOptions): string | undefined {
  switch (node.type) {
    case 'paragraph':
      return escapeLineStart(inline(node.children, options));
    case 'heading':
      return `${'#'.repeat(node.depth)} ${inline(node.children, options)}`;
    case 'code': {
      const text = safeText(node.value);
      const fence = fenceFor(text, 3);
      return `${fence}${node.lang ?? ''}\n${text}\n${fence}`;
    }
    case 'blockquote':
      return flow(node.children, options).replace(/^/gm, '> ');
    case 'box':
      return flow(node.children, options);
    case 'list':
      return list(node, options);
    case 'lines':
      return lineList(node, options);
    case 'table':
      return table(node, options);
    default:
      return undefined;
  }
}

function flow(nodes: readonly RootContent[], options: MarkdownOptions): string {
  let markdown = '';
  for (const node of nodes) {
    const text = block(node, options);
    if (text === undefined) return inline(nodes, options);
    if (text) markdown += markdown ? `\n\n${text}` : text;
  }
  return markdown;
}

/** GitHub Flavored Markdown for a list of blocks, or of phrasing. It has no final line feed. */
export function toMarkdown(nodes: readonly RootContent[], options: MarkdownOptions = {}): string {
  return flow(nodes, options);
}
