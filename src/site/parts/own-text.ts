// Text that the project's own authors typed, such as a claim's description. A result's text is never Markdown.
import { createRequire } from 'node:module';
import type { PhrasingContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { isWebUrl } from '../../util/url.ts';
import { phrasing, type Inline } from '../document/nodes.ts';
import { brief } from './words.ts';

/** The constructs of CommonMark that stay text. What remains is code, emphasis, links, escapes and entities. */
const off = [
  ...['blockQuote', 'codeFenced', 'codeIndented', 'definition', 'headingAtx', 'htmlFlow', 'htmlText'],
  ...['labelStartImage', 'list', 'setextUnderline', 'thematicBreak'],
];

function parse(line: string): PhrasingContent[] {
  // Loaded on first use, since most text has no markup.
  const { remark } = createRequire(import.meta.url)('remark') as typeof import('remark');
  const [first] = remark()
    .data('micromarkExtensions', [{ disable: { null: off } }])
    .parse(line).children;
  return first?.type === 'paragraph' ? first.children : [];
}

function withSafeLinks(nodes: PhrasingContent[], line: string, isTitle: boolean): Inline {
  return nodes.map((node): Inline => {
    if (node.type !== 'link' && node.type !== 'strong' && node.type !== 'emphasis') return node;
    const children = phrasing(withSafeLinks(node.children, line, isTitle));
    // A title is bold already, and Markdown cannot nest that.
    if (node.type !== 'link') return isTitle && node.type === 'strong' ? children : { ...node, children };
    if (!isWebUrl(node.url)) return line.slice(node.position?.start.offset, node.position?.end.offset);
    return isTitle ? children : { ...node, children };
  });
}

function inlineMarkdown(text: string, isTitle: boolean): Inline {
  const line = brief(text);
  return /[*_`[<\\&]/.test(line) ? withSafeLinks(parse(line), line, isTitle) : line;
}

/** Inline Markdown, on one line. Only http and https links are links. */
export const ownText = (text: string): Inline => inlineMarkdown(text, false);

/** The same with no links, since a title is often the text of one. */
export const titleText = (text: string): Inline => inlineMarkdown(text, true);

/** Its words without their markup, for a badge or a page's description. */
export const plainText = (text: string): string => toString(phrasing(titleText(text)));
