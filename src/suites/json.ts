import { z } from 'zod';
import type { CheckFact } from '../model/facts.ts';
import { InputError } from '../util/problem.ts';
import { text } from '../model/fields.ts';
import { recordedCodeSchema } from '../model/verdict.ts';
import { addScenario, cleanName, testCheck } from './reading/collector.ts';
import type { Format, SettingProblem } from './format.ts';
import { comparisonLines } from './reading/comparison.ts';
import { countChecks, runnerExitStatuses } from './reading/exit-statuses.ts';
import { readJsonReports, type Entry } from './reading/json-report.ts';
import { refuseUnusedSettings } from './reading/settings.ts';

const mappingSchema = z.strictObject({
  list: text.optional().describe('Dotted path to the list of results. Leave out if the file is the list.'),
  id: text.describe('The field that holds the id.'),
  title: text.optional().describe('The field that holds the title.'),
  group: text.optional().describe('The field that holds the area.'),
  url: text
    .optional()
    .describe('The field that holds its address in the specification, or a URL with `{field}` in it.'),
  groupUrl: text.optional().describe('The same for its area.'),
  outcome: text.describe('The field that holds the outcome.'),
  reason: text.optional().describe('The field that holds the class of a blocked result’s reason.'),
  detail: text.optional().describe('The field that holds the explanation.'),
  expected: text.optional().describe('The field that holds the value that a failed test expected.'),
  actual: text.optional().describe('The field that holds the value that it got.'),
  evidence: text.optional().describe('The field that holds an object to show with the result.'),
  outcomes: z
    .record(z.string(), z.enum(['passed', 'failed', 'blocked', 'warning', 'info']))
    .describe('What each outcome word means.'),
  reasons: z.record(z.string(), recordedCodeSchema).optional().describe('The reason code of each class.'),
});

const settings = z.object({ mapping: mappingSchema.optional().describe('How to read the `json` format.') });

type Mapping = z.output<typeof mappingSchema>;

const outcomes = {
  passed: 'success',
  failed: 'failure',
  blocked: 'untested',
  warning: 'warning',
  info: 'info',
} as const;

const needsMapping = {
  message: 'the format json needs a `mapping`',
  hint: 'For example: mapping: { list: results, id: key, outcome: status, outcomes: { ok: passed, bad: failed } }',
};

// With no `reasons`, a runner writes the codes themselves.
const ownCodes = Object.fromEntries(recordedCodeSchema.options.map((code) => [code, code]));

/** A field's value, or a URL with the values of the fields that it names. */
function urlOf(entry: Entry, setting: string | undefined): string | undefined {
  if (!setting?.includes('://')) return entry.text(setting)?.trim() || undefined;
  return setting.replace(/\{([^{}]+)\}/g, (_, field: string) =>
    encodeURI(entry.required(field).toWellFormed()),
  );
}

function checkOf(entry: Entry, mapping: Mapping): CheckFact {
  const verdict = entry.meaning(mapping.outcome, mapping.outcomes, 'Add it to the mapping’s `outcomes`.');
  const valueOf = (field?: string) => (field === undefined ? undefined : entry.value(field));
  const isFailure = verdict === 'failed' || verdict === 'warning';
  const values = isFailure ? comparisonLines(valueOf(mapping.expected), valueOf(mapping.actual)) : [];
  const message = [entry.text(mapping.detail) ?? [], values].flat().join('\n');
  const check = testCheck(outcomes[verdict], cleanName(entry.text(mapping.outcome)), message);
  const evidence = valueOf(mapping.evidence) ?? {};
  const shown = JSON.stringify(evidence, null, 2);
  if (shown !== '{}') check.evidence = shown;
  if (verdict === 'blocked' && mapping.reason && entry.text(mapping.reason)) {
    check.code = entry.meaning(
      mapping.reason,
      mapping.reasons ?? ownCodes,
      'Add it to the mapping’s `reasons`.',
    );
    check.message ??= `The runner gave the reason "${cleanName(entry.text(mapping.reason))}".`;
  }
  return check;
}

const exampleMapping = {
  list: 'results',
  id: 'id',
  outcome: 'status',
  detail: 'message',
  outcomes: { passed: 'passed', failed: 'failed', skipped: 'blocked' },
};

export default {
  settings,
  read(paths, { mapping }) {
    if (!mapping)
      throw new InputError({ ...needsMapping, hint: 'Put its keys in a file, and give that as --mapping.' });
    return readJsonReports(paths, {
      expected: 'what the mapping describes',
      list: mapping.list,
      entry(entry, collector) {
        addScenario(collector, {
          id: cleanName(entry.required(mapping.id)) || '(unnamed)',
          title: cleanName(entry.text(mapping.title)) || undefined,
          group: cleanName(entry.text(mapping.group)) || undefined,
          url: urlOf(entry, mapping.url),
          groupUrl: urlOf(entry, mapping.groupUrl),
          checks: [checkOf(entry, mapping)],
        });
      },
    });
  },
  // A project's own runner may well exit with 1 or 2 for a blocked result.
  exitStatuses: (facts, run) =>
    countChecks(facts, 'untested') > 0 ? [1, 2] : runnerExitStatuses(facts, run),
  setup: () => ({
    draft: (given) => ({ targets: { tests: { ...given, mapping: exampleMapping } } }),
    comments: { mapping: 'Name the fields and outcome words of your own report.' },
  }),
  validate(target) {
    const problems: SettingProblem[] = refuseUnusedSettings(target);
    if (!target.mapping) problems.push({ key: 'format', ...needsMapping });
    if (target.mapping?.reasons && !target.mapping.reason) {
      const hint = 'Name the field that holds the class.';
      problems.push({ key: 'mapping', message: '`reasons` has no effect without `reason`', hint });
    }
    return problems;
  },
} satisfies Format<z.output<typeof settings>>;
