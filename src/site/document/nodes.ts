import type * as mdast from 'mdast';

export type Attributes = Record<string, string | number | undefined>;

/** An HTML element around blocks. In Markdown, only its children are written. */
interface Box extends mdast.Parent {
  type: 'box';
  children: Block[];
}

/** An HTML element around inline content. In Markdown, only its children are written. */
export interface Span extends mdast.Parent {
  type: 'span';
  children: mdast.PhrasingContent[];
}

/** Punctuation that Markdown needs where HTML has layout. In HTML it is a space. */
interface Separator extends mdast.Literal {
  type: 'separator';
}

/** HTML that draws what the words beside it say, such as a bar. Markdown leaves it out. */
export interface Drawing extends mdast.Literal {
  type: 'drawing';
}

export interface Line {
  id: string;
  text: string;
  /** What follows the text. Few lines have any. */
  more?: mdast.PhrasingContent[];
  attributes?: Attributes;
}

/** A list of short lines. A site may hold a million, so each is one object and no tree of nodes. */
export interface Lines extends mdast.Node {
  type: 'lines';
  /** The words before each line in Markdown, which is often read a line at a time. HTML has them in headings. */
  lead: string;
  lines: Line[];
}

declare module 'mdast' {
  interface Data {
    /** The element's name and attributes in HTML, where they are not the node's usual ones. */
    tag?: string;
    attributes?: Attributes;
    /** Marks a run's date, commit or digest, which `sync --check` ignores. */
    stamp?: boolean;
  }
  interface BlockContentMap {
    box: Box;
    lines: Lines;
  }
  interface PhrasingContentMap {
    span: Span;
    separator: Separator;
    drawing: Drawing;
  }
  interface RootContentMap {
    box: Box;
    lines: Lines;
    span: Span;
    separator: Separator;
    drawing: Drawing;
  }
}

export type Block = mdast.BlockContent;
type Nothing = false | undefined | '';
/** What the builders below accept. Falsy values are skipped, so that `condition && node` works in a list. */
export type Inline = mdast.PhrasingContent | string | Nothing | Inline[];
export type Blocks = Block | Nothing | Blocks[];

export function phrasing(content: Inline, nodes: mdast.PhrasingContent[] = []): mdast.PhrasingContent[] {
  if (!content) return nodes;
  if (typeof content === 'string') nodes.push({ type: 'text', value: content });
  else if (Array.isArray(content)) for (const part of content) phrasing(part, nodes);
  else nodes.push(content);
  return nodes;
}

export function blocks(content: Blocks, nodes: Block[] = []): Block[] {
  if (Array.isArray(content)) for (const part of content) blocks(part, nodes);
  else if (content) nodes.push(content);
  return nodes;
}

/** Gives a node attributes, and perhaps another element, in HTML. */
export function styled<Node extends mdast.Nodes>(node: Node, attributes: Attributes, tag?: string): Node {
  const own = node.data?.attributes;
  node.data = { tag: tag ?? node.data?.tag, attributes: own ? { ...own, ...attributes } : attributes };
  return node;
}

export const paragraph = (...content: Inline[]): mdast.Paragraph => ({
  type: 'paragraph',
  children: phrasing(content),
});

export const heading = (depth: 2 | 3 | 4, ...content: Inline[]): mdast.Heading => ({
  type: 'heading',
  depth,
  children: phrasing(content),
});

export const strong = (...content: Inline[]): mdast.Strong => ({
  type: 'strong',
  children: phrasing(content),
});

export const code = (value: string): mdast.InlineCode => ({ type: 'inlineCode', value });

export const codeBlock = (value: string, lang = 'text'): mdast.Code => ({ type: 'code', lang, value });

export const separator = (value: string): Separator => ({ type: 'separator', value });

export const link = (url: string, ...content: Inline[]): mdast.Link => ({
  type: 'link',
  url,
  children: phrasing(content),
});

export const span = (className: string | undefined, content: Inline, tag?: string): Span => ({
  type: 'span',
  data: { tag, attributes: { class: className } },
  children: phrasing(content),
});

/** A link that needs the page's script, such as one to a filtered list. Markdown keeps only its words. */
export const scriptLink = (href: string | undefined, className: string | undefined, content: Inline): Span =>
  styled(span(className, content, href ? 'a' : undefined), { href });

export const box = (attributes: Attributes, content: Blocks, tag?: string): Box => ({
  type: 'box',
  data: { tag, attributes },
  children: blocks(content),
});

export const item = (...content: Blocks[]): mdast.ListItem => ({
  type: 'listItem',
  children: blocks(content),
});

export const list = (items: mdast.ListItem[]): mdast.List | undefined =>
  items.length > 0 ? { type: 'list', children: items } : undefined;

/** A list with one line in each item. Empty lines are left out. */
export function bullets(lines: Inline[]): mdast.List | undefined {
  const filled = lines.map((line) => paragraph(line)).filter(({ children }) => children.length > 0);
  return list(filled.map((line) => item(line)));
}

/** A smaller second line. In Markdown it stays on the same line, after `lead`. */
export function aside(content: Inline, lead = ' — '): Inline {
  const line = span(undefined, content, 'small');
  return line.children.length > 0 && [separator(lead), line];
}

export function joined(parts: Inline[], between: string): Inline {
  return parts.filter(Boolean).map((part, index) => (index > 0 ? [between, part] : part));
}

/** One of Verdicts' own sentences, in which backticks mark code. */
export function sentence(text: string): Inline {
  return text.split('`').map((part, index) => (index % 2 ? code(part) : part));
}

export const footnote = (...content: Inline[]): Block => styled(paragraph(content), { class: 'vd-footnote' });

export const section = (...content: Blocks[]): Box => box({ class: 'vd-section' }, content, 'section');
