import type { Blockquote, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { codeBlock, link, paragraph, phrasing, strong } from '../document/nodes.ts';
import { capital } from '../parts/words.ts';

type Component = Extract<RootContent, { type: 'mdxJsxFlowElement' | 'mdxJsxTextElement' }>;

export const asideNames = new Set(['note', 'tip', 'caution', 'danger']);

export function quoted(title: string, children: RootContent[]): Blockquote {
  return {
    type: 'blockquote',
    children: [paragraph(strong(capital(title))), ...(children as Blockquote['children'])],
  };
}

/** The text of an expression that is only a string, such as `{'a'}`. */
export const literalText = (expression: string): string | undefined =>
  /^\s*(['"`])((?:(?!\1|\$\{).)*)\1\s*$/s.exec(expression)?.[2];

function attribute({ attributes }: Component, name: string): string | undefined {
  const value = attributes.find((each) => 'name' in each && each.name === name)?.value;
  return typeof value === 'string' ? value : value ? literalText(value.value) : undefined;
}

const isPhrasing = ({ type }: RootContent) =>
  [
    'text',
    'link',
    'strong',
    'emphasis',
    'delete',
    'inlineCode',
    'image',
    'break',
    'linkReference',
    'footnoteReference',
  ].includes(type);

/** What a reader sees of a component, as plain Markdown: its title, link or code, and what it holds. */
export function withoutComponent(
  node: Component,
  content: RootContent[],
  resolve: (url: string) => string,
): RootContent[] {
  if (node.name === 'style' || node.name === 'script') return [];
  const title = ['title', 'label', 'text', 'alt'].map((name) => attribute(node, name)).find(Boolean);
  const [href, source, description] = ['href', 'code', 'description'].map((name) => attribute(node, name));
  if (node.type === 'mdxJsxTextElement') {
    const words = content.length > 0 ? content : phrasing(title ?? (node.name === 'br' && ' '));
    return href ? [{ ...link(resolve(href)), children: words } as RootContent] : words;
  }
  const body = content.some(isPhrasing) ? [{ type: 'paragraph', children: content } as RootContent] : content;
  if (node.name === 'Aside') return [quoted(title ?? attribute(node, 'type') ?? 'note', body)];
  if (source) return [codeBlock(source, attribute(node, 'lang'))];
  if (href && !title) return [paragraph(link(resolve(href), toString(body) || href))];
  const lead =
    title && paragraph(href ? link(resolve(href), title) : strong(title), description && `: ${description}`);
  return lead ? [lead, ...body] : body;
}
