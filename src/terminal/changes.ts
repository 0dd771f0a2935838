import { styleText } from 'node:util';
import { isRegression, policyKinds, type Changes, type ResultChange } from '../model/changes.ts';
import type { InterfaceChange } from '../model/interface.ts';
import { messageLine, oneLine } from '../util/printable.ts';
import { outcomeText } from '../site/evidence/exchange.ts';
import { tallyText } from '../site/parts/words.ts';
import * as words from '../site/changes/words.ts';

const rowsShown = 100;

function resultLines(change: ResultChange): string {
  const where = change.target ? ` on ${change.target}` : '';
  const name = oneLine(`${words.idOf(change)}${change.title ? ` (${change.title})` : ''}${where}`);
  const colour = isRegression(change) ? 'red' : change.after?.verdict === 'passed' ? 'green' : 'yellow';
  const detail = words.detailOf(change);
  const { exchange } = change;
  const row = `  ${words.unitOf(change)} ${name}: ${styleText(colour, words.transition(change))}`;
  // The bar keeps a message from starting its line, where GitHub Actions would read `::` as a command.
  const lines = [detail, exchange && `${exchange.title} got ${outcomeText(exchange)}`];
  return [
    row,
    ...lines.flatMap((line) => (line ? styleText('dim', `    | ${messageLine(line, 300)}`) : [])),
  ].join('\n');
}

function interfaceLine(change: InterfaceChange): string {
  const item = [words.kindOf(change), change.name].join(' ').trim();
  return `  ${oneLine(`${item}: ${change.message}`, 500)} (on ${change.targets.join(', ')})`;
}

function policyLine({ kind, target, claim, message }: Changes['policy'][number]): string {
  return `  ${policyKinds[kind].label}, ${oneLine(`${claim ?? target}: ${message}`, 500)}`;
}

/** `all` lists every change, where the default stops at 100 of a kind. */
export function changesText(changes: Changes, { all = false } = {}): string {
  const sections = words.sectionsOf(changes, {
    result: resultLines,
    interface: interfaceLine,
    policy: policyLine,
    notCompared: (row) => `  target ${oneLine(row.target)} is blocked. ${oneLine(row.detail)}`,
    staleness: (row) => `  target ${oneLine(row.target)} ${words.stalenessText(row)}`,
  });
  const blocks = sections.map(({ title, rows }) => {
    const shown = (all ? rows : rows.slice(0, rowsShown)).map((row) => row());
    const left = rows.length - shown.length;
    const more = left > 0 ? [`  ${words.moreText(left)} Add --all to see them.`] : [];
    return [styleText('bold', title), ...shown, ...more].join('\n');
  });
  const headline = styleText(['bold', changes.regressed ? 'red' : 'green'], words.headline(changes));
  return [
    `Against ${oneLine(changes.base)}: ${headline}.`,
    ...(changes.firstRun ? ['If runs are not committed, compare with the deployed site’s status.json.'] : []),
    ...blocks,
    (changes.severalSubjects ? '' : `Scored scenarios now: ${tallyText(changes.totals.scenarios)}. `) +
      words.gateText(changes),
  ].join('\n\n');
}
