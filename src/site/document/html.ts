// Views use a dozen kinds of node, and a site may hold a million of them. Writing them straight to
// a string skips the second tree that mdast-util-to-hast would build.
import { escape } from 'html-escaper';
import type { Nodes, Parents, RootContent, Table, TableRow } from 'mdast';
import type { Attributes, Line } from './nodes.ts';
import { safeText } from './safe.ts';

export const escapeText = (text: string): string =>
  /[^\w .,:/#@=?-]/.test(text) ? escape(safeText(text)) : text;

function attributeText(attributes: Attributes | undefined): string {
  let text = '';
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) text += value === '' ? ` ${name}` : ` ${name}="${escapeText(String(value))}"`;
  }
  return text;
}

function element({ data }: Nodes, usualTag: string, content: string, usualAttributes = ''): string {
  const tag = data?.tag ?? usualTag;
  return `<${tag}${usualAttributes}${attributeText(data?.attributes)}>${content}</${tag}>`;
}

function line({ id, text, more, attributes }: Line): string {
  const content = more ? toHtml([{ type: 'text', value: text }, ...more]) : escapeText(text);
  return `<li id="${escapeText(id)}"${attributeText(attributes)}>${content}</li>`;
}

const parent = (node: Parents, tag: string) => element(node, tag, toHtml(node.children));

const row = (node: TableRow, cellTag: string) =>
  element(node, 'tr', node.children.map((cell) => parent(cell, cellTag)).join(''));

function table(node: Table): string {
  const [head, ...body] = node.children;
  return element(
    node,
    'table',
    `<thead>${head ? row(head, 'th') : ''}</thead><tbody>${toHtml(body)}</tbody>`,
  );
}

const plainTags = {
  paragraph: 'p',
  strong: 'strong',
  emphasis: 'em',
  delete: 'del',
  blockquote: 'blockquote',
  box: 'div',
  span: 'span',
};

function nodeHtml(node: RootContent): string {
  switch (node.type) {
    case 'text':
      return escapeText(node.value);
    case 'separator':
      return ' ';
    case 'drawing':
      return node.value;
    case 'break':
      return '<br>';
    case 'inlineCode':
      return element(node, 'code', escapeText(node.value));
    case 'code':
      // A blank line would end the HTML block if a Markdown processor read this again.
      return element(node, 'pre', `<code>${escapeText(node.value).replaceAll('\n', '&#10;')}</code>`);
    case 'link':
      return element(node, 'a', toHtml(node.children), ` href="${escapeText(node.url)}"`);
    case 'heading':
      return parent(node, `h${node.depth}`);
    case 'list':
      return parent(node, node.ordered ? 'ol' : 'ul');
    case 'lines':
      return element(node, 'ul', node.lines.map(line).join(''));
    case 'listItem': {
      const [only, second] = node.children;
      return element(
        node,
        'li',
        toHtml(only?.type === 'paragraph' && !second ? only.children : node.children),
      );
    }
    case 'table':
      return table(node);
    case 'tableRow':
      return row(node, 'td');
    case 'paragraph':
    case 'strong':
    case 'emphasis':
    case 'delete':
    case 'blockquote':
    case 'box':
    case 'span':
      return parent(node, plainTags[node.type]);
    default:
      throw new Error(`A view returned a "${node.type}" node, which has no HTML form.`);
  }
}

export function toHtml(nodes: readonly RootContent[]): string {
  let html = '';
  for (const node of nodes) if (html || node.type !== 'separator') html += nodeHtml(node);
  return html;
}
