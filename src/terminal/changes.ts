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
  function block<Row>(heading: string, rows: Row[], line: (row: Row) => string): string[] {
    const shown = all ? rows : rows.slice(0, rowsShown);
    const left = rows.length - shown.length;
    const lines = shown.map(line).concat(left > 0 ? `  ${words.moreText(left)} Add --all to see them.` : []);
    return rows.length > 0 ? [`${styleText('bold', heading)}\n${lines.join('\n')}`] : [];
  }
  const results = ({ heading, rows }: words.Section) => block(heading, rows, resultLines);
  const { losses, others } = words.sectionsOf(changes);
  const offered = ({ heading, rows }: words.Section<InterfaceChange>) => block(heading, rows, interfaceLine);
  const { breaking, milder } = words.interfaceSections(changes);
  const headline = styleText(['bold', changes.regressed ? 'red' : 'green'], words.headline(changes));
  return [
    `Against ${oneLine(changes.base)}: ${headline}.`,
    ...(changes.firstRun ? ['If runs are not committed, compare with the deployed site’s status.json.'] : []),
    ...breaking.flatMap(offered),
    ...losses.flatMap(results),
    ...block(
      'Not compared',
      changes.notCompared,
      (row) => `  target ${oneLine(row.target)} is blocked. ${oneLine(row.detail)}`,
    ),
    ...milder.flatMap(offered),
    ...block(words.rulesHeading(changes), changes.policy, policyLine),
    ...others.flatMap(results),
    ...block(
      'Staleness',
      changes.staleness,
      (row) => `  target ${oneLine(row.target)} ${words.stalenessText(row)}`,
    ),
    (changes.severalSubjects ? '' : `Scored scenarios now: ${tallyText(changes.totals.scenarios)}. `) +
      words.gateText(changes),
  ].join('\n\n');
}
