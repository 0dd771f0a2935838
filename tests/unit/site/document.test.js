import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { oneLine, printable } from '../../../src/util/printable.ts';
import { toHtml } from '../../../src/site/document/html.ts';
import { toMarkdown } from '../../../src/site/document/markdown.ts';
import {
  bullets,
  code,
  codeBlock,
  heading,
  item,
  link,
  list,
  paragraph,
  separator,
  styled,
} from '../../../src/site/document/nodes.ts';
import { plainRow, table } from '../../../src/site/parts/table.ts';
import { nodesOf, parseHtml, parseMarkdown, textIn } from '../../support/views.js';

const pieces = [
  ...'\\`*_[]()<>|~{}$&#!:@"\'-+=.;/ \n\t',
  ...[
    'a',
    'b_c',
    '1.',
    '1)',
    '```',
    '---',
    '&amp;',
    '&#60;',
    '<script>',
    '<!--',
    '-->',
    ':verdict[x]',
    '::overview',
    ':::',
  ],
  ...['www.a.test', 'https://a.test', 'me@a.test', '[^1]', '[x]', '\u001b[31m', 'é', '😀', '    '],
];
const anyText = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join(''))
  .filter((text) => oneLine(text) !== '');
const runs = { seed: 6, numRuns: 500 };

const places = {
  paragraph: [(text) => paragraph(text), []],
  heading: [(text) => heading(2, text), []],
  'list item': [(text) => bullets([text]), ['list', 'listItem']],
  link: [(text) => paragraph(link('/a', text)), ['link']],
  code: [(text) => paragraph(code(text)), []],
  cell: [(text) => table('plain', 'label', [''], [plainRow(text)]), ['table', 'tableRow', 'tableCell']],
  'code in a cell': [
    (text) => table('plain', 'label', [''], [plainRow(code(text))]),
    ['table', 'tableRow', 'tableCell'],
  ],
};

test.each(Object.keys(places))('any text in a %s stays text in Markdown', async (place) => {
  const [build, types] = places[place];
  const allowed = ['root', 'paragraph', 'heading', 'text', 'inlineCode', ...types];
  await fc.assert(
    fc.property(anyText, (text) => {
      const tree = parseMarkdown(toMarkdown([build(text)]));
      // A number after a colon, as in 10:30, is read as a directive that no page has, and is shown as typed.
      for (const node of nodesOf(tree))
        if (node.type === 'textDirective' && /^\d/.test(node.name))
          Object.assign(node, { type: 'text', value: `:${node.name}` });
      expect(nodesOf(tree).filter(({ type }) => !allowed.includes(type))).toEqual([]);
      expect(tree.children).toHaveLength(1);
      expect(oneLine(textIn(tree))).toBe(oneLine(text));
    }),
    runs,
  );
});

test('a list of lines reads as the same list of nodes, wherever its lead ends', async () => {
  const property = fc.property(anyText, anyText, (prefix, name) => {
    const [lead, text] = [`passed: ${prefix}`, oneLine(name)];
    const lines = {
      type: 'lines',
      lead,
      lines: [
        { id: name, text },
        { id: 'b', text, more: [code('x')] },
      ],
    };
    const nodes = list([
      styled(item(paragraph(separator(lead), text)), { id: name }),
      styled(item(paragraph(separator(lead), text, code('x'))), { id: 'b' }),
    ]);
    expect(toHtml([lines])).toBe(toHtml([nodes]));
    const reading = (node) => {
      const tree = parseMarkdown(toMarkdown([node]));
      return [nodesOf(tree).map(({ type }) => type), oneLine(textIn(tree))];
    };
    expect(reading(lines)).toEqual(reading(nodes));
  });
  await fc.assert(property, { ...runs, numRuns: 200 });
});

test('a message keeps its lines, and cannot leave its code block', async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const tree = parseMarkdown(toMarkdown([list([item(paragraph('check'), codeBlock(text))])]));
      expect(nodesOf(tree).map(({ type }) => type)).toEqual([
        'root',
        'list',
        'listItem',
        'paragraph',
        'text',
        'code',
      ]);
      const lines = (value) => value.split('\n').map((line) => line.trim());
      expect(lines(nodesOf(tree).at(-1).value)).toEqual(lines(printable(text)));
    }),
    runs,
  );
});

test('any text stays text in HTML, in attributes too', async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const tree = parseHtml(toHtml([styled(paragraph(text, code(text)), { title: text }), codeBlock(text)]));
      expect(nodesOf(tree).flatMap(({ tagName }) => tagName ?? [])).toEqual(['p', 'code', 'pre', 'code']);
      expect(tree.children[0].properties).toEqual({ title: printable(text) });
      expect(textIn(tree)).toBe(printable(text).repeat(3));
    }),
    runs,
  );
});

test('an address cannot end its link or its cell', () => {
  const tree = parseMarkdown(
    toMarkdown([table('plain', 'label', ['a'], [plainRow(link('https://a.test/(x)|y z<', 'b'))])]),
  );
  expect(nodesOf(tree).find(({ type }) => type === 'link').url).toBe('https://a.test/%28x%29%7Cy%20z%3C');
});
