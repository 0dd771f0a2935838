import { z } from 'zod';
import { baselineClasses } from './baseline.ts';
import { exchangeSchema, linkSchema, peerSchema, retrySchema } from './facts.ts';
import { interopRowSchema } from './interop.ts';
import { gateCauseSchema, gateSchema } from './gate.ts';
import { interfaceReportSchema } from './interface.ts';
import { sinceSchema } from './release.ts';
import { evidenceSchema, provenanceSchema } from './run.ts';
import { reasonCodeSchema, reasonSchema, tallySchema, verdictSchema, withVerdict } from './verdict.ts';

const flag = z.literal(true).optional();
const optionalText = z.string().optional();
const specUrl = optionalText.describe('Where the specification states it.');
const since = sinceSchema.optional();

const checkResultSchema = withVerdict({
  id: z.string(),
  name: optionalText,
  description: optionalText,
  raw: z.string().describe('The suite’s own status word.'),
  message: optionalText,
  evidence: optionalText.describe('Data that the suite gave with it, as JSON.'),
  links: z.array(linkSchema).optional(),
  exchanges: z.array(exchangeSchema).optional().describe('The requests behind a check that did not pass.'),
  advisory: flag.describe('A warning: the subject missed a SHOULD.'),
  why: optionalText.describe('Why it failed although the suite did not call it a plain failure.'),
  bookkeeping: flag.describe('Its success says nothing about the subject.'),
  onlyBookkeeping: flag.describe('It succeeded, and is blocked because nothing but bookkeeping did.'),
  observed: flag.describe('Seen by Verdicts, not reported by the suite.'),
  repeats: z.number().optional().describe('How often it was reported, if more than once.'),
  outsideRollUp: z
    .enum(['optional', 'baseline', 'advisory'])
    .optional()
    .describe('Why it does not count toward its scenario’s verdict.'),
  inBaseline: flag.describe('A baseline entry names it and holds.'),
});

export const scenarioResultSchema = withVerdict({
  id: z.string(),
  title: optionalText,
  group: optionalText,
  url: specUrl,
  since,
  scored: z.boolean(),
  advisory: flag.describe('It failed on warnings alone.'),
  suiteSaid: z
    .enum(['no-failure', 'failure'])
    .optional()
    .describe('The suite’s own reading, where the verdict before staleness differs from it.'),
  ownReason: reasonSchema
    .optional()
    .describe('For a scenario with checks, what keeps it from passing apart from any one of them.'),
  retry: retrySchema.optional().describe('Earlier attempts. With a pass, it reads "passed on retry".'),
  peer: peerSchema.optional(),
  note: optionalText,
  omitted: flag.describe('Its suite has it, and this target did not report it.'),
  inBaseline: flag.describe('A baseline entry names it or one of its checks, and holds.'),
  evidence: z.array(z.string()).optional().describe('Its files among the run’s evidence.'),
  checks: z.array(checkResultSchema),
});

const unitsSchema = z.object({ scenarios: tallySchema, checks: tallySchema });

export const runSummarySchema = provenanceSchema
  .omit({ sources: true, sameSources: true, settings: true, variables: true })
  .omit({ wallTime: true, between: true, orderedAt: true, committedAt: true, inputs: true })
  .extend({
    id: z.string(),
    evidence: z.array(evidenceSchema),
  });

const freshnessSchema = z.object({
  state: z.enum(['fresh', 'stale', 'unknown']),
  detail: z.string().describe('One sentence on why.'),
});

export const targetReportSchema = withVerdict({
  id: z.string(),
  name: z.string().describe('Its key in verdicts.yaml, shared by its versions and platforms.'),
  title: z.string(),
  format: z.string(),
  subject: z.object({ id: z.string(), title: z.string(), url: optionalText }),
  role: optionalText,
  protocol: optionalText,
  platform: optionalText,
  version: optionalText.describe(
    'Of the subject: the release that was tested, or else what the run recorded.',
  ),
  release: optionalText,
  supersededBy: optionalText.describe(
    'The target of the newest release, which decides in place of this one.',
  ),
  earlierReleases: z.array(z.string()).optional().describe('The other releases that `since` rests on.'),
  selfReported: flag.describe('Its results are imported from another site, and were not measured here.'),
  suiteUrl: optionalText,
  control: optionalText.describe('The target that this one is a control for. Controls stay out of totals.'),
  runnable: z.boolean().describe('False for a target that is fed by `verdicts ingest`.'),
  canRunOne: flag.describe('`verdicts run --scenario` can run one of its scenarios.'),
  scenarioSet: z
    .enum(['version', 'list', 'open'])
    .optional()
    .describe('What fixes its scenarios: the protocol version, its own `scenarios` list, or nothing.'),
  policy: z.object({
    warnings: z.enum(['fail', 'advisory']),
    allowBlocked: z.array(reasonCodeSchema),
    gateUnscored: z.boolean(),
    reportOnly: z.boolean(),
    maxAge: z.number().optional().describe('In milliseconds.'),
    sources: z.array(z.string()).optional(),
  }),
  run: runSummarySchema.optional().describe('Its newest run.'),
  incomplete: reasonSchema.optional().describe('Why that run may lack results. It turns the gate red.'),
  freshness: freshnessSchema,
  counts: unitsSchema
    .extend({ unscored: unitsSchema })
    .describe('`scenarios` and `checks` count scored ones.'),
  blockedBy: z.partialRecord(reasonCodeSchema, z.number()).describe('Blocked scored scenarios, by reason.'),
  suiteTally: z
    .object({
      scenarios: z.object({ noFailure: z.number(), failure: z.number() }),
      checks: z.record(z.string(), z.number()),
    })
    .describe('Scored results as the suite itself reported them; checks by status word.'),
  groups: z
    .array(withVerdict({ id: z.string(), url: specUrl, scored: z.boolean(), counts: tallySchema }))
    .describe('Roll-ups of scenarios by area. The id is empty for those that have none.'),
  interface: interfaceReportSchema.optional().describe('What its subject said that it offers.'),
  interop: z.array(interopRowSchema).optional().describe('What was checked against foreign programs.'),
  scenarios: z.array(scenarioResultSchema),
});

const selectorReportSchema = z.object({
  target: optionalText,
  subject: z.array(z.string()).optional(),
  group: z.array(z.string()).optional(),
  scenarios: z.array(z.string()).optional(),
  scored: flag,
  checks: z.array(z.string()).optional(),
});

const claimCellSchema = withVerdict({
  target: z.string(),
  counts: unitsSchema.describe('Whole scenarios, and checks that were selected on their own.'),
  items: z
    .array(withVerdict({ scenario: z.string(), check: optionalText }))
    .describe('The first of the selected results, worst first.'),
});

export const claimReportSchema = withVerdict({
  id: z.string(),
  title: z.string(),
  description: optionalText,
  group: optionalText,
  url: specUrl,
  since,
  label: flag,
  note: optionalText,
  staleTargets: z.array(z.string()).optional().describe('The targets in its evidence whose run is stale.'),
  basis: z.enum(['measured', 'declared', 'none']),
  selectors: z.array(selectorReportSchema),
  except: z.array(z.string()),
  cells: z.array(claimCellSchema).describe('One for each target that holds evidence for it.'),
  subjects: z
    .array(withVerdict({ id: z.string(), since }))
    .optional()
    .describe('Its verdict for each subject, where its evidence is of several.'),
  claims: z.array(withVerdict({ id: z.string() })).describe('Other claims that it rests on.'),
});

const baselineReportSchema = z.object({
  target: z.string(),
  scenario: z.string(),
  check: optionalText,
  expect: z.enum(['failed', 'blocked', 'passed', 'not-passed']),
  code: reasonCodeSchema.optional(),
  class: z.enum(baselineClasses),
  reason: optionalText,
  link: optionalText,
  expires: optionalText,
  reviewedOn: optionalText,
  guard: withVerdict({ selectors: z.array(selectorReportSchema) }).optional(),
  actual: verdictSchema.optional().describe('Absent when the run holds no such result.'),
  state: z
    .union([z.enum(['holds', 'outside-set']), gateCauseSchema])
    .describe('`holds`, `outside-set` for a scenario that the target does not run, or why it is red.'),
  file: optionalText,
  line: z.number().optional(),
});

const subjectReportSchema = withVerdict({
  id: z.string(),
  title: z.string(),
  url: optionalText,
  version: optionalText,
  targets: z.array(z.string()).describe('Those that decide its verdict: no control, and no earlier release.'),
  totals: z.object({ scenarios: tallySchema, claims: tallySchema }),
});

const comparisonSchema = z.object({
  title: z.string(),
  targets: z.array(z.string()),
  suiteVersionsDiffer: flag,
});

export const reportSchema = z.object({
  format: z.literal(1),
  title: z.string(),
  validUntil: z.iso
    .datetime()
    .optional()
    .describe(
      'When a run passes its `maxAge` or a baseline entry expires. Later, these verdicts may be wrong.',
    ),
  totals: z
    .object({ scenarios: tallySchema, claims: tallySchema })
    .describe('Scored scenarios, without controls and earlier releases.'),
  subjects: z
    .array(subjectReportSchema)
    .optional()
    .describe('Present where there are several. Read their `totals` then: a sum over them describes none.'),
  comparisons: z.array(comparisonSchema).optional().describe('Targets of different subjects on one suite.'),
  gate: gateSchema,
  targets: z.array(targetReportSchema),
  claims: z.array(claimReportSchema),
  baseline: z.array(baselineReportSchema),
});

export type CheckResult = z.infer<typeof checkResultSchema>;
export type ScenarioResult = z.infer<typeof scenarioResultSchema>;
export type RunSummary = z.infer<typeof runSummarySchema>;
export type Freshness = z.infer<typeof freshnessSchema>;
export type TargetReport = z.infer<typeof targetReportSchema>;
export type ClaimCell = z.infer<typeof claimCellSchema>;
export type ClaimReport = z.infer<typeof claimReportSchema>;
export type BaselineReport = z.infer<typeof baselineReportSchema>;
export type SubjectReport = z.infer<typeof subjectReportSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Report = z.infer<typeof reportSchema>;
