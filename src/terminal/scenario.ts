import type { CheckResult, ScenarioResult, TargetReport } from '../model/report.ts';
import { repeatFilter } from '../site/evidence/exchange.ts';
import { oneLine, printable } from '../util/printable.ts';
import { exchangesLines } from './exchange.ts';
import { bold, dim, verdictWord } from './style.ts';

function messageLines(result: CheckResult | ScenarioResult, ...texts: (string | undefined)[]): string[] {
  const reason = result.verdict === 'blocked' && `${result.reason.code}: ${result.reason.detail}`;
  const lines = printable([reason, ...texts].filter(Boolean).join('\n'));
  // The bar keeps a line from being taken for a command to the CI system.
  return lines ? lines.split('\n').map((line) => dim(`    | ${line}`)) : [];
}

/** One scenario with all of its checks, and the exchanges behind them. */
export function scenarioText({ id: target, scenarios, incomplete, run }: TargetReport, id: string): string {
  const scenario = scenarios.find((each) => each.id === id);
  const ofRun = exchangesLines(run?.exchanges, '    ');
  if (!scenario)
    return [
      `${target} gave no result for ${oneLine(id)}. ${oneLine(incomplete?.detail ?? '')}`,
      ...ofRun,
    ].join('\n');
  const withoutRepeats = repeatFilter();
  return [
    `${verdictWord(scenario)}  ${bold(oneLine(scenario.id))} on ${target}`,
    ...messageLines(scenario),
    ...scenario.checks.flatMap((check) => [
      `  ${verdictWord(check)}  ${oneLine(check.id)}`,
      ...(check.verdict === 'passed' ? [] : messageLines(check, check.why, check.message)),
      ...exchangesLines(withoutRepeats(check.exchanges), '    '),
    ]),
    ...ofRun,
  ].join('\n');
}
