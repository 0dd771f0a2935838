import { atCommit } from '../model/run.ts';
import { resultId } from '../model/verdict.ts';
import { messageLine, oneLine } from '../util/printable.ts';
import { repeatFilter } from '../site/evidence/exchange.ts';
import { minute } from '../site/parts/stamp.ts';
import { brief, count, excerpt, number } from '../site/parts/words.ts';
import { exchangesLines } from './exchange.ts';
import { bold, dim, reasonText, verdictWord } from './style.ts';
import type { Answer, Evidence } from '../site/explain/answer.ts';

/** A result's own message is shown whole. In the list of a claim or target, it gets one line. */
const messageLines = (message: string, { target }: Answer) =>
  target ? excerpt(message).split('\n') : [messageLine(message, 500)];

function evidenceLines(item: Evidence, answer: Answer, exchanges: Evidence['exchanges']): string[] {
  const id = item.claim ? `claim ${item.claim}` : answer.target ? item.check : resultId(item);
  const name = [
    id,
    item.target && `on ${item.target}`,
    item.raw && `(${item.raw})`,
    item.outsideRollUp && '(not counted)',
  ];
  const details = [
    reasonText(item) !== reasonText(answer) && reasonText(item),
    ...(item.verdict !== 'passed' && item.message ? messageLines(item.message, answer) : []),
    ...(item.verdict === 'passed'
      ? []
      : (item.links ?? []).slice(0, 3).map(({ title, url }) => oneLine(`${title} ${url ?? ''}`, 300))),
  ];
  return [
    `    ${verdictWord(item)}  ${oneLine(name.filter(Boolean).join(' '))}`,
    ...details.flatMap((detail) => (detail ? dim(`           | ${detail}`) : [])),
    // Of a whole claim or target, the exchanges would bury the list.
    ...(answer.target ? exchangesLines(exchanges, ' '.repeat(6)) : []),
  ];
}

function runLine(run: Answer['runs'][number]): string {
  const { target, startedAt, timeSource, freshness, location } = run;
  const time =
    timeSource === 'ingest' ? `recorded ${minute(startedAt)}, time of execution unknown` : minute(startedAt);
  const remark = freshness.state === 'fresh' ? '' : ` ${freshness.detail}`;
  return `  Run: ${oneLine(`${target}, ${time}${atCommit(run)}.${remark} ${location ?? ''}`)}`;
}

function baselineLine({ check, class: kind, reason, link, state }: Answer['baseline'][number]): string {
  const facts = [kind, check, state !== 'holds' && state].filter(Boolean).join(', ');
  return `  Baseline ${oneLine(`(${facts}): ${reason || 'no reason yet'} ${link ?? ''}`)}`;
}

function answerText(answer: Answer): string {
  const { unit, id, title, target, evidence, evidenceCount, remedy } = answer;
  const name = `${unit} ${id}${title && title !== id ? ` (${title})` : ''}${target ? ` on ${target}` : ''}`;
  const reason =
    answer.verdict === 'blocked' &&
    `${answer.reason.code}. ${answer.explanation} ${brief(answer.reason.detail, 1000)}`;
  const withoutRepeats = repeatFilter();
  const part =
    evidenceCount > evidence.length ? `, the worst ${evidence.length} of ${number(evidenceCount)}` : '';
  return [
    `${verdictWord(answer)}  ${bold(oneLine(name))}`,
    reason && `  Reason: ${reason}`,
    ...answer.remarks.map((remark) => `  Note: ${oneLine(remark)}`),
    evidence.length > 0 && `  Evidence${part}:`,
    ...evidence.flatMap((item) => evidenceLines(item, answer, withoutRepeats(item.exchanges))),
    ...answer.baseline.map(baselineLine),
    ...answer.runs.flatMap((run) => [runLine(run), ...exchangesLines(run.exchanges, '    ')]),
    remedy && `  Remedy: ${remedy}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function explainText(answers: Answer[], more: number): string {
  const rest =
    more > 0
      ? [`${count(more, 'more result')} ${more === 1 ? 'matches' : 'match'}. Add words, or --all.`]
      : [];
  return answers.map(answerText).concat(rest).join('\n\n');
}
