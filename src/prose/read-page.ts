import { Parser } from 'htmlparser2';
import { toString } from 'mdast-util-to-string';
import type { MdastNode } from 'satteri';
import { isPair, isScalar, parseDocument, visit } from 'yaml';
import { replaceDirectives } from '../site/directives/description.ts';

/** A stretch of text that a reader takes as one: a paragraph, heading, cell or list item. */
export interface Passage {
  kind: 'text' | 'title' | 'cell' | 'header' | 'item';
  text: string;
  inClaim: boolean;
  /** For a cell, the text of its column's header. */
  column?: string;
  /** Where in the text each piece starts, and on which line of the file. */
  pieces: { offset: number; line: number }[];
}

/** Stands for what is not prose, so that the words on either side of it do not join up. */
export const notProse = '\uFFFC';

const skippedTags = new Set(['code', 'pre', 'kbd', 'samp', 'blockquote', 'q', 'script', 'style']);
const inline = new Set([
  'a',
  'abbr',
  'b',
  'em',
  'font',
  'i',
  'img',
  'ins',
  'mark',
  's',
  'small',
  'span',
  'strong',
  'sub',
  'sup',
  'u',
  'badge',
  'icon',
]);
const kinds: Record<string, Passage['kind']> = {
  td: 'cell',
  th: 'header',
  li: 'item',
  dd: 'item',
  title: 'title',
};

/** The tag that stands for a claim block. No HTML or JSX tag can have this name. */
const claimTag = ':claim';

export function lineAt({ pieces, text }: Passage, offset: number): number {
  const piece = pieces.findLast((each) => each.offset <= offset) ?? { offset: 0, line: 1 };
  return piece.line + text.slice(piece.offset, offset).split('\n').length - 1;
}

/** Turns tags and text into passages, so that Markdown, raw HTML and JSX are all read alike. */
class PassageCollector {
  readonly passages: Passage[] = [];
  #open: string[] = [];
  #current?: Passage;
  #headers: string[] = [];
  #column = -1;

  open(tag: string, line: number): void {
    if (skippedTags.has(tag)) this.text(notProse, line);
    else if (tag === 'br') this.text(' ', line);
    else if (!inline.has(tag)) this.#current = undefined;
    if (tag === 'table') this.#headers = [];
    if (tag === 'tr') this.#column = -1;
    if (tag === 'td' || tag === 'th') this.#column++;
    this.#open.push(tag);
  }

  close(tag: string): void {
    const index = this.#open.lastIndexOf(tag);
    if (index >= 0) this.#open.length = index;
    if (!inline.has(tag) && !skippedTags.has(tag) && tag !== 'br') this.#current = undefined;
  }

  text(value: string, line: number): void {
    if (this.#open.some((tag) => skippedTags.has(tag)) || (!this.#current && !value.trim())) return;
    if (!this.#current) {
      const holder = this.#open.findLast((tag) => Object.hasOwn(kinds, tag));
      const kind = kinds[holder ?? ''] ?? 'text';
      const column = kind === 'cell' ? this.#headers[this.#column] : undefined;
      this.#current = { kind, text: '', inClaim: this.#open.includes(claimTag), column, pieces: [] };
      this.passages.push(this.#current);
    }
    this.#current.pieces.push({ offset: this.#current.text.length, line });
    this.#current.text += value;
    if (this.#current.kind === 'header') this.#headers[this.#column] = this.#current.text;
  }
}

export interface Comment {
  text: string;
  line: number;
}

const tags: Partial<Record<MdastNode['type'], string>> = {
  paragraph: 'p',
  heading: 'title',
  code: 'pre',
  inlineCode: 'code',
  listItem: 'li',
  table: 'table',
  break: 'br',
};

/** Attributes and front matter whose values are shown to a reader. */
const shownAttributes = new Set(['alt', 'title', 'text', 'label', 'description', 'aria-label']);
const shownFrontMatter = new Set(['title', 'description', 'hero', 'banner', 'sidebar']);

const linesBefore = (text: string, offset: number) => text.slice(0, offset).split('\n').length - 1;

class PageReader {
  readonly collector = new PassageCollector();
  readonly comments: Comment[] = [];

  within(tag: string, line: number, read: () => void): void {
    this.collector.open(tag, line);
    read();
    this.collector.close(tag);
  }

  attribute(name: string, value: unknown, line: number): void {
    if (shownAttributes.has(name) && typeof value === 'string') this.collector.text(` ${value} `, line);
  }

  /** Markdown hands over raw HTML in pieces, so a tag may close in a later piece than it opens in. */
  html(source: string, firstLine: number): void {
    const line = () => firstLine + linesBefore(source, parser.startIndex);
    const closing = /^<\/([a-z][\w-]*)\s*>/i.exec(source)?.[1];
    if (closing) this.collector.close(closing.toLowerCase());
    let hasEnded = false;
    const parser: Parser = new Parser({
      onopentag: (tag, attributes) => {
        this.collector.open(tag, line());
        for (const [name, value] of Object.entries(attributes)) this.attribute(name, value, line());
      },
      onclosetag: (tag, isImplied) => (hasEnded && isImplied ? undefined : this.collector.close(tag)),
      ontext: (text) => this.collector.text(text, line()),
      oncomment: (text) => this.comments.push({ text, line: line() }),
    });
    parser.write(source);
    hasEnded = true;
    parser.end();
  }

  frontMatter(source: string, firstLine: number): void {
    visit(parseDocument(source), {
      Scalar: (key, scalar, [, , pair]) => {
        if (key === 'key' || !isPair(pair) || !isScalar(pair.key) || !shownFrontMatter.has(String(pair.key)))
          return;
        const line = firstLine + linesBefore(source, scalar.range?.[0] ?? 0);
        const text = String(scalar.value);
        const prose = String(pair.key) === 'description' ? replaceDirectives(text, () => notProse) : text;
        this.within('title', line, () => this.html(prose, line));
      },
    });
    source.split('\n').forEach((text, index) => {
      const comment = /(?:^|\s)#(.*)/.exec(text)?.[1];
      if (comment) this.comments.push({ text: comment, line: firstLine + index });
    });
  }

  node(node: MdastNode, cellTag = 'td'): void {
    const line = node.position?.start.line ?? 1;
    const children = (tag = cellTag) => {
      if (!('children' in node)) return;
      node.children.forEach((child, index) =>
        this.node(child, node.type === 'table' ? (index === 0 ? 'th' : 'td') : tag),
      );
    };
    switch (node.type) {
      case 'text':
        return this.collector.text(node.value, line);
      case 'html':
        return this.html(node.value, line);
      case 'yaml':
        return this.frontMatter(node.value, line + 1);
      case 'image':
      case 'imageReference':
        return this.attribute('alt', node.alt, line);
      case 'blockquote':
        // An alert, such as `> [!NOTE]`, quotes nobody.
        return this.within(/^\[![a-z]+\]/i.test(toString(node)) ? 'div' : 'blockquote', line, children);
      case 'tableRow':
        return this.within('tr', line, children);
      case 'tableCell':
        return this.within(cellTag, line, children);
      case 'containerDirective':
        return this.within(node.name === 'claim' ? claimTag : 'div', line, children);
      case 'textDirective':
        // Directive syntax also matches `10:30` and `Tools:Passed`, which are published as text.
        if (node.name === 'verdict' || node.name === 'count') return this.collector.text(notProse, line);
        this.collector.text(`:${node.name}`, line);
        return children();
      case 'mdxFlowExpression':
      case 'mdxTextExpression': {
        const comment = /^\s*\/\*(.*)\*\/\s*$/s.exec(node.value)?.[1];
        if (comment !== undefined) return void this.comments.push({ text: comment, line });
        return this.collector.text(/^\s*(['"`])(.*)\1\s*$/s.exec(node.value)?.[2] ?? notProse, line);
      }
      case 'mdxJsxFlowElement':
      case 'mdxJsxTextElement':
        return this.within(node.name?.toLowerCase() ?? 'span', line, () => {
          for (const each of node.attributes) if ('name' in each) this.attribute(each.name, each.value, line);
          children();
        });
      default: {
        const tag = tags[node.type];
        return tag ? this.within(tag, line, children) : children();
      }
    }
  }
}

/** A page's prose and comments. Code and block quotations are left out. */
export function readPage(root: MdastNode): { passages: Passage[]; comments: Comment[] } {
  const reader = new PageReader();
  reader.node(root);
  return { passages: reader.collector.passages, comments: reader.comments };
}
