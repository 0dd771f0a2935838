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

const unread = new Set(['code', 'pre', 'kbd', 'samp', 'blockquote', 'q', 'script', 'style']);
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
export const claimTag = ':claim';

export function lineAt({ pieces, text }: Passage, offset: number): number {
  const piece = pieces.findLast((each) => each.offset <= offset) ?? { offset: 0, line: 1 };
  return piece.line + text.slice(piece.offset, offset).split('\n').length - 1;
}

/** Turns tags and text into passages, so that Markdown, raw HTML and JSX are all read alike. */
export class PassageCollector {
  readonly passages: Passage[] = [];
  #open: string[] = [];
  #current?: Passage;
  #headers: string[] = [];
  #column = -1;

  open(tag: string, line: number): void {
    if (unread.has(tag)) this.text(notProse, line);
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
    if (!inline.has(tag) && !unread.has(tag) && tag !== 'br') this.#current = undefined;
  }

  text(value: string, line: number): void {
    if (this.#open.some((tag) => unread.has(tag)) || (!this.#current && !value.trim())) return;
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
