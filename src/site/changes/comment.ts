import { isRegression, type Changes } from '../../model/changes.ts';
import { messageLine } from '../../util/printable.ts';
import { toMarkdown } from '../document/markdown.ts';
import {
  blocks,
  bullets,
  code,
  codeBlock,
  heading,
  joined,
  link,
  paragraph,
  sentence,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { count, tallyText, total } from '../parts/words.ts';
import { changeSections } from './document.ts';
import { gateText, headline, moreText } from './words.ts';

/** A later run looks for this marker to find the comment to update. */
export const commentMarker = '<!-- verdicts:comment -->';

/** GitHub's size limit for a comment, minus the marker. */
const mostBytes = 65_000;

/** These come from GitHub or from the command line, and never from results. */
export interface CommentLinks {
  commit?: string;
  preview?: string;
  artifact?: string;
  run?: string;
}

/**
 * In a code span, GitHub renders no mention, link or markup. The zero-width space is for bots,
 * which read a comment's source.
 */
const literal = (text: string) => code(messageLine(text, 300).replace(/(?<![a-z\d])@/gi, '@\u200b') || '""');

function linkLine({ preview, artifact, run }: CommentLinks): Blocks {
  const links: Inline[] = [
    preview && link(preview, 'Preview'),
    !preview && artifact && link(artifact, 'Download the preview'),
    run && link(run, 'Workflow run'),
  ];
  return paragraph(joined(links, ' · '));
}

const at = ({ commit }: CommentLinks): Inline => commit && [' at ', code(commit.slice(0, 7))];

function totals({ totals: { scenarios, claims }, targets, severalSubjects }: Changes, rows: number): Blocks {
  const shown = targets.length > 1 ? targets.slice(0, rows) : [];
  const more = targets.length > 1 ? targets.length - shown.length : 0;
  return [
    heading(3, 'Totals'),
    !severalSubjects &&
      paragraph(
        total(claims) > 0 && `Claims: ${tallyText(claims)}. `,
        `Scored scenarios: ${tallyText(scenarios)}.`,
      ),
    bullets([
      ...shown.map((target) => [literal(target.id), `: ${tallyText(target.scenarios)}`]),
      more > 0 && `${count(more, 'target')} not shown here`,
    ]),
  ];
}

/** Lists `most` rows in all. Each section takes half of what is left, so that later ones get some too. */
function sections(changes: Changes, most: number): Blocks {
  let left = most;
  return changeSections(changes, { name: literal, quote: literal }).map(({ title, rows }) => {
    const shown = rows.slice(0, Math.ceil(left / 2));
    left -= shown.length;
    const more = rows.length - shown.length;
    return [
      heading(3, title),
      bullets(shown.map((row) => row())),
      more > 0 && paragraph(sentence(`${moreText(more)} \`verdicts diff --all\` lists them.`)),
    ];
  });
}

/**
 * Commands that repeat the requests of the first few regressions, without any that a bot could read as an @mention.
 */
function repeats({ results }: Changes, rows: number): Blocks {
  const commands = results.filter(isRegression).flatMap(({ exchange }) => exchange?.repeat ?? []);
  const shown = [...new Set(commands)]
    .filter((line) => !/(?<![a-z\d])@/i.test(line))
    .slice(0, Math.min(rows, 3));
  return shown.length > 0 && [heading(3, 'Repeat a request'), shown.map((line) => codeBlock(line, 'sh'))];
}

function render(changes: Changes, links: CommentLinks, rows: number): string {
  const document = blocks([
    heading(2, `Verdicts: ${headline(changes)}`),
    paragraph('Compared', at(links), ' with ', literal(changes.base), '. ', gateText(changes)),
    linkLine(links),
    sections(changes, rows),
    repeats(changes, rows),
    totals(changes, rows),
  ]);
  return `${toMarkdown(document)}\n`;
}

/** Changes as Markdown. It lists fewer rows until it fits in a comment, and keeps every count. */
export function changesMarkdown(changes: Changes, links: CommentLinks = {}, { all = false } = {}): string {
  if (all) return render(changes, links, Infinity);
  for (let rows = 200; ; rows = Math.floor(rows * 0.7)) {
    const markdown = render(changes, links, rows);
    if (Buffer.byteLength(markdown) <= mostBytes || rows === 0) return markdown;
  }
}

/** A pull request's comment. If nothing could be compared it says so, to replace an outdated comment. */
export function commentText(changes: Changes | undefined, links: CommentLinks): string {
  if (changes) return `${commentMarker}\n${changesMarkdown(changes, links)}`;
  const document = blocks([
    heading(2, 'Verdicts: no results'),
    paragraph('The run', at(links), ' ended before it could compare anything.'),
    linkLine(links),
  ]);
  return `${commentMarker}\n${toMarkdown(document)}\n`;
}
