import { styleText } from 'node:util';
import { gateCauses, type Gate, type GateItem } from '../model/gate.ts';
import { resultId } from '../model/verdict.ts';
import { tallyText } from '../site/parts/words.ts';
import { messageLine, oneLine } from '../util/printable.ts';
import { formatProblem, type Problem } from '../util/problem.ts';
import { reasons } from '../model/reasons.ts';
import type { Report, TargetReport } from '../model/report.ts';
import { bold, dim, targetTerms } from './style.ts';

const itemsShown = 25;
const unknownFreshness =
  'Where freshness is unknown, no change to the subject makes a pass stale. Set `sources` or `maxAge`, or ingest with `--commit`.';

export function itemName({ target, scenario, check }: Omit<GateItem, 'message'>): string {
  return oneLine(`${target} ${resultId({ scenario, check })}`);
}

function itemLine(item: GateItem): string {
  const place = item.file ? dim(` (${oneLine(item.file)}:${item.line})`) : '';
  return `  ${itemName(item)}${place}\n    ${dim(messageLine(item.message))}`;
}

function causeLines({ cause, count, items }: Gate['causes'][number]): string[] {
  const shown = items.slice(0, itemsShown);
  const codes = new Set(items.flatMap(({ code }) => code ?? []));
  return [
    `${styleText(['bold', 'red'], gateCauses[cause].title)} (${count})`,
    ...shown.map(itemLine),
    ...(count > shown.length
      ? [dim(`  and ${count - shown.length} more; \`verdicts status --all\` lists every scenario`)]
      : []),
    `  Remedy: ${gateCauses[cause].remedy}`,
    ...[...codes].map((code) => `    ${code}: ${reasons[code].remedy}`),
  ];
}

function targetLine(target: TargetReport): string {
  const { id, counts, policy, run, freshness } = target;
  const terms = [
    ...targetTerms(target),
    run && freshness.state === 'unknown' && 'freshness unknown',
    policy.allowBlocked.length > 0 && `allows ${policy.allowBlocked.join(', ')}`,
  ].filter(Boolean);
  const result = run ? `${tallyText(counts.scenarios)} scenarios` : 'no run';
  return `${oneLine(id)}: ${result}${terms.length > 0 ? dim(` (${terms.join('; ')})`) : ''}`;
}

export function gateSummary({ state, causes }: Gate): string {
  if (state === 'none') return `${bold('Gate')}: judges nothing, since every target is report-only`;
  if (state === 'green') return `${bold('Gate')}: ${styleText('green', 'green')}`;
  const counts = causes.map(({ cause, count }) => `${gateCauses[cause].title.toLowerCase()}: ${count}`);
  return `${bold('Gate')}: ${styleText('red', 'red')} (${counts.join('; ')})`;
}

/** Each cause of a red gate with its remedy. `typed` holds the hand-typed statuses that the prose guard found. */
export function gateText({ gate, targets }: Report, typed: Problem[]): string {
  const blocks = [targets.map(targetLine), ...gate.causes.map(causeLines)];
  if (typed.length > 0) {
    const lines = typed.map((problem) => formatProblem(problem).replace(/^/gm, '  '));
    blocks.push([
      `${styleText(['bold', 'red'], 'Typed statuses and other faults in pages')} (${typed.length})`,
      ...lines,
    ]);
  }
  if (gate.notices.length > 0) blocks.push([bold('Notices'), ...gate.notices.map(itemLine)]);
  if (targets.some(({ run, freshness }) => run && freshness.state === 'unknown'))
    blocks.push([dim(unknownFreshness)]);
  const state = typed.length > 0 ? 'red' : gate.state;
  blocks.push([
    state === 'none'
      ? 'The gate judges nothing: no target here is gated.'
      : `The gate is ${styleText(state, state)}.`,
  ]);
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
