import { toMarkdown } from '../document/markdown.ts';
import { blocks, bullets, heading, link, paragraph, type Blocks } from '../document/nodes.ts';
import { absolute, fileHref, mirrorHref } from '../links.ts';
import { publishedTargets } from '../lookup.ts';
import { ownText } from '../parts/own-text.ts';
import { asOf, minute } from '../parts/stamp.ts';
import { targetFigures } from '../parts/tally.ts';
import { caveatTags, withVersion } from '../parts/target.ts';
import { brief, count, tallyOf, total } from '../parts/words.ts';
import { dataFileNotes } from '../sections/data.ts';
import type { MirroredPage, ViewContext } from '../types.ts';

const titled = (title: string, content: Blocks) =>
  toMarkdown(blocks([{ ...heading(2, title), depth: 1 }, content]));

const quote = (...words: Parameters<typeof paragraph>): Blocks => ({
  type: 'blockquote',
  children: [paragraph(...words)],
});

/** A page's whole mirror. */
export function mirrorText(context: ViewContext, page: MirroredPage): string {
  const index = link(absolute(context.address, fileHref(context, 'llms.txt')), 'llms.txt');
  const head = [
    page.description && quote(page.description),
    paragraph('The totals and all pages are listed in ', index, '.'),
  ];
  return `${titled(page.title, head)}\n\n${page.markdown()}\n`;
}

export function lead(context: ViewContext): Blocks {
  const { totals, gate, subjects, validUntil } = context.report;
  const targets = publishedTargets(context.report);
  const stamp = asOf(context, targets);
  const lines = targets.map((target) => [
    `${withVersion(target.title, target.version)}: ${targetFigures(target)}`,
    caveatTags(target),
  ]);
  return [
    quote(
      subjects
        ? `Results for ${count(subjects.length, 'subject')}, each with its own figures below`
        : tallyOf(totals.scenarios, 'scored scenario'),
      !subjects && total(totals.claims) > 0 && `; ${tallyOf(totals.claims, 'claim')}`,
      stamp && [', ', stamp],
      gate.state === 'none' ? '. No result is gated.' : `. The gate is ${gate.state}.`,
      validUntil &&
        ` These verdicts lapse at ${minute(validUntil)}: after that, do not report them as current.`,
    ),
    context.description && paragraph(ownText(context.description)),
    paragraph(
      'Each verdict is passed, failed, or blocked with a named reason. Blocked means that it was not shown either way: never report it as a pass.',
    ),
    bullets(lines),
  ];
}

/** The index that llmstxt.org describes. */
export function llmsText(context: ViewContext, pages: MirroredPage[]): string {
  const { address } = context;
  const entry = (href: string, title: string, about: string) => [
    link(absolute(address, href), title),
    about && `: ${brief(about)}`,
  ];
  const pageEntry = ({ slug, title, description }: MirroredPage) =>
    entry(mirrorHref(address, slug), title, description);
  const section = (title: string, lines: ReturnType<typeof entry>[]) =>
    lines.length > 0 && [heading(2, title), bullets(lines)];
  const data = Object.entries(dataFileNotes).filter(([path]) => path !== 'llms.txt');
  const content = [
    lead(context),
    section('Pages', pages.filter(({ continues }) => !continues).map(pageEntry)),
    section(
      'Data',
      data.map(([path, about]) => entry(fileHref(context, path), path, about)),
    ),
    section('Optional', pages.filter(({ continues }) => continues).map(pageEntry)),
  ];
  return `${titled(context.report.title, content)}\n`;
}

export function llmsFullText(context: ViewContext, pages: MirroredPage[]): string {
  const texts = pages.filter(({ continues }) => !continues).map((page) => mirrorText(context, page));
  return [`${titled(context.report.title, lead(context))}\n`, ...texts].join('\n---\n\n');
}
