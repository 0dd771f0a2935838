import type { Verdict } from '../../model/verdict.ts';
import { messageLine } from '../../util/printable.ts';
import { claimHref } from '../claims/evidence.ts';
import { restsOnImports } from '../claims/subjects.ts';
import { toMarkdown } from '../document/markdown.ts';
import {
  blocks,
  bullets,
  code,
  heading,
  joined,
  link,
  paragraph,
  type Blocks,
  type Inline,
} from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { absolute, evidenceName, fileHref, mirrorHref, slugOf, targetHref } from '../links.ts';
import { commitOf, minute, timeOf, webLink } from '../parts/stamp.ts';
import { reasonText, verdictText } from '../parts/verdict.ts';
import { brief, count, number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { answerFor, answersShown, type Answer, type Evidence } from './answer.ts';
import { findMatches, type Match } from './search.ts';

const messageLength = 500;

const verdictWithReason = (result: Verdict): Inline => [
  verdictText(result),
  result.verdict === 'blocked' && [' (', reasonText(result.reason), ')'],
];

/** Markdown for an agent: its links hold wherever it is read. */
export function portableMarkdown({ address }: ViewContext, content: Blocks): string {
  return `${toMarkdown(blocks(content), { resolve: (url) => (url.startsWith('/') ? absolute(address, url) : url) })}\n`;
}

function hrefOf(context: ViewContext, match: Match): string {
  if (match.unit === 'claim') return claimHref(context, match.result.id);
  if (match.unit === 'target') return targetHref(context, match.result.id);
  return scenarioHref(context, match.target.id, match.unit === 'check' ? match.scenario.id : match.result.id);
}

function evidenceLine(context: ViewContext, item: Evidence, answer: Answer): Inline {
  const { claim, scenario, check, target = answer.unit === 'target' ? answer.id : undefined } = item;
  const name = code(
    brief(claim ?? [!answer.target && scenario, check].filter(Boolean).join(':')) || target || '',
  );
  const href = claim ? claimHref(context, claim) : target && scenarioHref(context, target, scenario);
  const details = item.verdict !== 'passed' && [
    item.message && ['. ', code(messageLine(item.message, messageLength))],
    item.links?.slice(0, 3).map(({ title, url }) => [' ', webLink(url, brief(title))]),
  ];
  return [
    href ? link(href, name) : name,
    item.target && ` on ${item.target}`,
    ': ',
    verdictWithReason(item),
    item.outsideRollUp && ', not counted',
    details,
  ];
}

function runLine(context: ViewContext, run: Answer['runs'][number]): Inline {
  const mirror = mirrorHref(context.address, slugOf(context.address, evidenceName(run.target)));
  const { state, detail } = run.freshness;
  return [
    ['Run of ', link(mirror, run.target), ': ', timeOf(run, minute), ', ', commitOf(context, run), '.'],
    state !== 'fresh' && ` ${brief(detail)}`,
  ];
}

function answerBlocks(context: ViewContext, match: Match): Blocks {
  const answer = answerFor(context.report, match, () => undefined);
  const { unit, id, title, target, evidence, evidenceCount, explanation } = answer;
  const name = [
    `${unit} `,
    link(hrefOf(context, match), code(brief(id))),
    title && title !== id && ` (${brief(title)})`,
  ];
  const part =
    evidenceCount > evidence.length ? `, the worst ${evidence.length} of ${number(evidenceCount)}` : '';
  return [
    heading(2, verdictText(answer), ': ', name, target && ` on ${target}`),
    answer.verdict === 'blocked' && paragraph(reasonText(answer.reason), ` ${explanation}`),
    answer.remarks.length > 0 &&
      paragraph(
        joined(
          answer.remarks.map((remark) => brief(remark)),
          ' ',
        ),
      ),
    evidence.length > 0 && [
      paragraph(`Evidence${part}:`),
      bullets(evidence.map((item) => evidenceLine(context, item, answer))),
    ],
    answer.baseline.map(({ class: kind, reason, link: url }) =>
      paragraph(
        'The maintainers know of this (',
        webLink(url, kind ?? 'baseline'),
        '): ',
        brief(reason || 'no reason yet'),
      ),
    ),
    answer.runs.map((run) => paragraph(runLine(context, run))),
  ];
}

/** Verdicts with their reasons and links, or "No evidence". The question is not repeated, since it may say anything. */
export function answerMarkdown(context: ViewContext, question: string): string {
  const matches = findMatches(context.report, question.trim());
  const index = link(fileHref(context, 'llms.txt'), 'llms.txt');
  if (matches.length === 0) {
    return portableMarkdown(context, [
      { ...heading(2, 'No evidence'), depth: 1 },
      paragraph(
        'There is no evidence either way: no claim, scenario or check matches the question. Try fewer words, or see ',
        index,
        '.',
      ),
    ]);
  }
  const rest = matches.slice(answersShown);
  const left = Map.groupBy(rest, ({ result }) => result.verdict);
  return portableMarkdown(context, [
    { ...heading(2, brief(context.report.title)), depth: 1 },
    matches.slice(0, answersShown).map((match) => answerBlocks(context, match)),
    rest.length > 0 &&
      paragraph(
        `Not shown: ${count(rest.length, 'more result')} (`,
        [...left].map(([verdict, { length }]) => `${number(length)} ${verdict}`).join(', '),
        '). Add words to narrow the question.',
      ),
  ]);
}

/** One line for each of these results. */
export function resultLines(context: ViewContext, matches: Match[]): Blocks {
  return bullets(
    matches.map((match) => [
      link(hrefOf(context, match), code(brief(match.result.id))),
      'target' in match && ` on ${match.target.id}`,
      ': ',
      verdictWithReason(match.result),
      'scored' in match.result && !match.result.scored && ', not scored',
      'target' in match && match.target.supersededBy && ', earlier release',
      'target' in match && match.target.selfReported && ', self-reported',
      match.unit === 'claim' &&
        restsOnImports(context.report, match.result) &&
        `, ${match.result.subjects ? 'partly ' : ''}self-reported`,
    ]),
  );
}
