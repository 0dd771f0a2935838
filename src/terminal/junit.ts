import { escapeUTF8 } from 'entities/escape';
import { printable } from '../util/printable.ts';
import type { Report, ScenarioResult } from '../model/report.ts';
import { tally, type Verdict } from '../model/verdict.ts';

type Case = Verdict & { id: string; message?: string };

/** XML has no way to write control characters or non-characters. */
const xml = (text: string) =>
  escapeUTF8(
    printable(text)
      .toWellFormed()
      .replace(/[\uFFFE\uFFFF]/g, ''),
  ).replaceAll('\n', '&#10;');

function caseElement(suite: string, result: Case): string {
  const start = `    <testcase classname="${xml(suite)}" name="${xml(result.id)}"`;
  if (result.verdict === 'passed') return `${start}/>`;
  const inner =
    result.verdict === 'failed'
      ? `<failure message="${xml(result.message ?? 'failed')}"/>`
      : `<skipped message="${xml(`blocked ${result.reason.code}: ${result.reason.detail}`)}"/>`;
  return `${start}>${inner}</testcase>`;
}

function suiteElement(name: string, cases: Case[]): string[] {
  if (cases.length === 0) return [];
  const { failed, blocked } = tally(cases);
  const start = `  <testsuite name="${xml(name)}" tests="${cases.length}" failures="${failed}" errors="0" skipped="${blocked}">`;
  return [start].concat(
    cases.map((result) => caseElement(name, result)),
    '  </testsuite>',
  );
}

function withMessage(scenario: ScenarioResult): Case {
  if (scenario.verdict !== 'failed') return scenario;
  const failures = scenario.checks.filter((check) => check.verdict === 'failed');
  return { ...scenario, message: failures.map(({ id, why, message }) => why ?? message ?? id).join('\n') };
}

/** The verdicts as JUnit XML: a case for each scenario and claim, with blocked ones as skips. Controls stay out. */
export function junitXml({ title, targets, claims }: Report): string {
  const suites = targets
    .filter(({ control }) => control === undefined)
    .flatMap((target) => {
      const cases = (scored: boolean) =>
        target.scenarios.filter((each) => each.scored === scored).map(withMessage);
      const scored = target.scenarios.length > 0 ? cases(true) : [target];
      return suiteElement(target.id, scored).concat(suiteElement(`${target.id} (unscored)`, cases(false)));
    });
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="${xml(title)}">`];
  return head.concat(suites, suiteElement('claims', claims), '</testsuites>\n').join('\n');
}
