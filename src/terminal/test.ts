import type { CheckResult, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import { tallyText, total } from '../site/parts/words.ts';
import { oneLine } from '../util/printable.ts';
import { exchangeLines } from './exchange.ts';
import { bold, dim, verdictWord } from './style.ts';

/** A result, and the versions at which the same was found. */
interface Row {
  scenario: ScenarioResult;
  versions: string[];
}

function rowsOf(targets: TargetReport[], all: boolean): Row[] {
  const rows = new Map<string, Row>();
  for (const { scenarios, protocol = '', incomplete } of targets) {
    for (const scenario of scenarios) {
      // What a run's own reason blocks is said once, under its version.
      const isExplained = scenario.verdict === 'blocked' && scenario.reason.detail === incomplete?.detail;
      if (!all && (scenario.verdict === 'passed' || isExplained)) continue;
      const key = JSON.stringify([
        scenario.id,
        scenario.verdict,
        scenario.scored,
        scenario.checks.map(({ id }) => id),
      ]);
      const row = rows.get(key) ?? { scenario, versions: [] };
      rows.set(key, row);
      row.versions.push(protocol);
    }
  }
  return [...rows.values()];
}

function exchangesOf({ exchanges = [] }: CheckResult): string[] {
  return exchanges.flatMap(({ repeat, ...exchange }) => exchangeLines(exchange, '    '));
}

function rowLines({ scenario, versions }: Row): string[] {
  const head = `${verdictWord(scenario)} ${bold(oneLine(scenario.id))}  ${oneLine(scenario.title ?? '')}  ${dim(versions.join(', '))}`;
  if (scenario.verdict === 'passed') return [head];
  const faults = scenario.checks.filter(({ verdict }) => verdict !== 'passed');
  const texts = faults.map(({ id, message = '' }) => {
    const [problem = '', ...rest] = message.split('\n');
    return { problem: `    ${id === scenario.id ? '' : `${oneLine(id)}: `}${oneLine(problem)}`, rest };
  });
  const [first] = faults;
  // The other checks of a rule have the same remedy, and exchanges much like the first one's.
  return [
    head,
    ...texts.map(({ problem }) => problem),
    ...(first ? exchangesOf(first) : []),
    ...(texts[0]?.rest ?? []).map((line) => `    ${oneLine(line)}`),
    `    ${scenario.url}`,
    '',
  ];
}

function summaryLines({ protocol, counts, incomplete, scenarios }: TargetReport): string[] {
  const unscored =
    total(counts.unscored.scenarios) === 0 ? '' : dim(`  unscored: ${tallyText(counts.unscored.scenarios)}`);
  const line = `${bold(protocol ?? '')}  MUST: ${tallyText(counts.scenarios)}${unscored}`;
  if (!incomplete) return [line];
  const evidence = scenarios
    .flatMap(({ checks }) => checks)
    .find((check) => check.verdict === 'blocked' && check.exchanges);
  return [
    line,
    `    ${incomplete.code}: ${oneLine(incomplete.detail)}`,
    ...(evidence ? exchangesOf(evidence) : []),
  ];
}

/** What `verdicts test` prints. The scored results come last, where the eye is when the command ends. */
export function testText({ targets }: Report, { all = false }): string {
  const rows = rowsOf(targets, all);
  const section = (title: string, scored: boolean) => {
    const lines = rows.filter(({ scenario }) => scenario.scored === scored).flatMap(rowLines);
    return lines.length > 0 ? [bold(title), '', ...lines, ...(lines.at(-1) ? [''] : [])] : [];
  };
  const { subject, transport } = targets[0]?.run ?? {};
  const name = oneLine([subject?.name, subject?.version].filter(Boolean).join(' ')) || 'The server';
  return [
    ...section('Unscored: these do not change the exit status', false),
    ...section('Scored: the specification’s MUSTs', true),
    `${name}, over ${transport}`,
    ...targets.flatMap(summaryLines),
  ].join('\n');
}
