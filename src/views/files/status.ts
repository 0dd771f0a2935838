import { z } from 'zod';
import { safeName } from '../../model/names.ts';
import { reportSchema, scenarioResultSchema, targetReportSchema } from '../../model/report.ts';
import type { CheckResult, Report, ScenarioResult, TargetReport } from '../../model/report.ts';
import { isCrowded, sizeOf } from '../evidence/size.ts';
import { excerpt } from '../parts/words.ts';

/** Past this many scenarios in all, each target's go in a file of their own. */
const mostInline = 3000;

const scenariosPath = ({ id }: TargetReport) => `status/${safeName(id)}.json`;

function publishedScenarios(report: Report, target: TargetReport): ScenarioResult[] {
  const { keepsMessages, messageLength } = sizeOf(target);
  if (keepsMessages && !isCrowded(report)) return target.scenarios;
  const shortened = (check: CheckResult, { evidence }: ScenarioResult): CheckResult => {
    const isInFile = evidence && isCrowded(report) && (check.verdict === 'passed' || check.bookkeeping);
    const message = check.message && excerpt(check.message, messageLength);
    return isInFile ? { ...check, message, description: undefined, links: undefined } : { ...check, message };
  };
  return target.scenarios.map((scenario) => ({
    ...scenario,
    checks: scenario.checks.map((check) => shortened(check, scenario)),
  }));
}

function schema(): string {
  const linked = {
    scenarios: z.array(scenarioResultSchema).optional(),
    scenariosUrl: z
      .string()
      .optional()
      .describe('In place of `scenarios`: a file, relative to this one, that holds them under that key.'),
  };
  const target = z.union(targetReportSchema.options.map((option: z.ZodObject) => option.extend(linked)));
  const published = reportSchema.extend({ targets: z.array(target) }).meta({ title: 'Verdicts status.json' });
  // As input, objects stay open to the fields that later versions add.
  return JSON.stringify(z.toJSONSchema(published, { io: 'input', reused: 'ref' }));
}

/** `status.json`, its schema, and the files that it links to, by path. */
export function statusFiles(report: Report): [path: string, text: () => string][] {
  const isInline = report.targets.reduce((sum, { scenarios }) => sum + scenarios.length, 0) <= mostInline;
  const listed = (target: TargetReport) =>
    isInline
      ? { ...target, scenarios: publishedScenarios(report, target) }
      : { ...target, scenarios: undefined, scenariosUrl: scenariosPath(target) };
  return [
    ['status.json', () => JSON.stringify({ ...report, targets: report.targets.map(listed) })],
    ['status.schema.json', schema],
    ...(isInline ? [] : report.targets).map((target): [string, () => string] => [
      scenariosPath(target),
      () => JSON.stringify({ scenarios: publishedScenarios(report, target) }),
    ]),
  ];
}
