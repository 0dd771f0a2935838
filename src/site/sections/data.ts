import { escapeText } from '../document/html.ts';
import { destination, escapeWords } from '../document/markdown.ts';
import { aside, bullets, code, codeBlock, link, paragraph, span } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { badgesOf, type Badge } from '../files/badges.ts';
import { absolute, fileHref, generatedHref } from '../links.ts';
import { cell, row, table } from '../parts/table.ts';
import type { ViewContext } from '../types.ts';

export const dataFileNotes = {
  'llms.txt': 'The current totals, and a link to the Markdown copy of every page.',
  'llms-full.txt': 'The Markdown of every page in one file. It has only the first page of a long list.',
  'status.json': 'Every verdict, count and reason.',
  'status.schema.json': 'The JSON Schema of status.json.',
  'feed.xml': 'An Atom feed of the runs that changed a verdict.',
};

export function dataFiles(context: ViewContext): Blocks {
  return bullets(
    Object.entries(dataFileNotes).map(([path, about]) => [
      link(fileHref(context, path), code(path)),
      aside(about),
    ]),
  );
}

function badgeMarkdown(context: ViewContext, { path, label }: Badge): string {
  const [image, home] = [fileHref(context, `${path}.svg`), generatedHref(context, 'index')].map((href) =>
    destination(absolute(context.address, href)),
  );
  return `[![${escapeWords(label)}](${image})](${home})`;
}

function badgeRow(context: ViewContext, badge: Badge) {
  const { path, label, message } = badge;
  const source = escapeText(fileHref(context, `${path}.svg`));
  const image: Inline = { type: 'drawing', value: `<img src="${source}" alt="" height="20" loading="lazy">` };
  const file = (ending: string, words: string) => link(fileHref(context, path + ending), words);
  const files = cell([file('.svg', 'SVG'), ', ', file('.json', 'shields.io endpoint')], {
    'data-copy': badgeMarkdown(context, badge),
  });
  return row([image, span('vd-alt', `${label}: ${message}`)], [files]);
}

export function badges(context: ViewContext): Blocks {
  const all = badgesOf(context.report);
  const [first] = all;
  if (!first) return undefined;
  const rows = all.map((badge) => badgeRow(context, badge));
  return [
    paragraph('A badge is green only when everything that it counts passed. To show one in Markdown:'),
    codeBlock(badgeMarkdown(context, first), 'md'),
    table('badges', 'Badges', ['Badge', 'Files'], rows),
  ];
}
