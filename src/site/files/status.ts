import { z } from 'zod';
import { safeName } from '../../util/names.ts';
import { reportSchema, scenarioResultSchema, targetReportSchema } from '../../model/report.ts';
import type { CheckResult, Report, ScenarioResult, TargetReport } from '../../model/report.ts';
import { isCrowded, sizeOf } from '../evidence/size.ts';
import { excerpt } from '../parts/words.ts';
import type { SiteFile } from '../types.ts';

/** Past this many scenarios in all, each target's go in a file of their own. */
const mostInline = 3000;
const scenariosInPart = 5000;

const scenariosPath = ({ id }: TargetReport) => `status/${safeName(id)}.json`;

function published(report: Report, target: TargetReport, scenarios = target.scenarios): ScenarioResult[] {
  const { keepsMessages, messageLength } = sizeOf(target);
  if (keepsMessages && !isCrowded(report)) return scenarios;
  const shortened = (check: CheckResult, { evidence }: ScenarioResult): CheckResult => {
    const isInFile = evidence && isCrowded(report) && (check.verdict === 'passed' || check.bookkeeping);
    const message = check.message && excerpt(check.message, messageLength);
    return isInFile ? { ...check, message, description: undefined, links: undefined } : { ...check, message };
  };
  return scenarios.map((scenario) => ({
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
  const whole = reportSchema.extend({ targets: z.array(target) }).meta({ title: 'Verdicts status.json' });
  // As input, objects stay open to the fields that later versions add.
  return JSON.stringify(z.toJSONSchema(whole, { io: 'input', reused: 'ref' }));
}

function scenariosFile(report: Report, target: TargetReport): SiteFile {
  function* parts() {
    yield '{"scenarios":[';
    for (let from = 0; from < target.scenarios.length; from += scenariosInPart) {
      const some = published(report, target, target.scenarios.slice(from, from + scenariosInPart));
      yield (from > 0 ? ',' : '') + JSON.stringify(some).slice(1, -1);
    }
    yield ']}';
  }
  return { path: scenariosPath(target), parts, text: () => [...parts()].join('') };
}

/** `status.json`, its schema, and the files that it links to. */
export function statusFiles(report: Report): SiteFile[] {
  const isInline = report.targets.reduce((sum, { scenarios }) => sum + scenarios.length, 0) <= mostInline;
  const listed = (target: TargetReport) =>
    isInline
      ? { ...target, scenarios: published(report, target) }
      : { ...target, scenarios: undefined, scenariosUrl: scenariosPath(target) };
  return [
    { path: 'status.json', text: () => JSON.stringify({ ...report, targets: report.targets.map(listed) }) },
    { path: 'status.schema.json', text: schema },
    ...(isInline ? [] : report.targets.map((target) => scenariosFile(report, target))),
  ];
}
