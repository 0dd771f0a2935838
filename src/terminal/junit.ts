import { escapeUTF8 } from 'entities/escape';
import { decidingResults, failedChecks } from '../judge/compare.ts';
import type { ClaimReport, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import type { Tally } from '../model/verdict.ts';
import { safeText } from '../site/document/safe.ts';
import { decides } from '../judge/releases.ts';

type Case = ScenarioResult | TargetReport | ClaimReport;

const xml = (text: string) => escapeUTF8(safeText(text)).replaceAll('\n', '&#10;');

function failureMessage(result: Case): string {
  const checks = 'checks' in result ? failedChecks(result) : [];
  return checks.map(({ id, why, message }) => why ?? message ?? id).join('\n') || 'failed';
}

function caseElement(suite: string, result: Case): string {
  const start = `    <testcase classname="${xml(suite)}" name="${xml(result.id)}"`;
  if (result.verdict === 'passed') return `${start}/>`;
  const inner =
    result.verdict === 'failed'
      ? `<failure message="${xml(failureMessage(result))}"/>`
      : `<skipped message="${xml(`blocked ${result.reason.code}: ${result.reason.detail}`)}"/>`;
  return `${start}>${inner}</testcase>`;
}

function suiteElement(name: string, cases: Case[], { failed, blocked }: Tally): string[] {
  if (cases.length === 0) return [];
  const start = `  <testsuite name="${xml(name)}" tests="${cases.length}" failures="${failed}" errors="0" skipped="${blocked}">`;
  return [start].concat(
    cases.map((result) => caseElement(name, result)),
    '  </testsuite>',
  );
}

/** The verdicts as JUnit XML: a case for each scenario and claim, with blocked ones as skips. Controls and earlier releases stay out. */
export function junitXml({ title, targets, claims, totals }: Report): string {
  const suites = targets.filter(decides).flatMap((target) => {
    const { results, counts } = decidingResults(target);
    const unscored = target.scenarios.filter(({ scored }) => !scored);
    return suiteElement(target.id, results, counts).concat(
      suiteElement(`${target.id} (unscored)`, unscored, target.counts.unscored.scenarios),
    );
  });
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="${xml(title)}">`];
  return head.concat(suites, suiteElement('claims', claims, totals.claims), '</testsuites>\n').join('\n');
}
