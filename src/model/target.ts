import { z } from 'zod';
import { duration, identifier, oneOrMany, text, webUrl } from './fields.ts';
import { recordedCodeSchema } from './verdict.ts';

export const formatNames = ['mcp', 'junit', 'ctrf', 'tap', 'openresponses', 'json', 'exit-code'] as const;
export const roles = ['server', 'client', 'authorization'] as const;

const mappingSchema = z.strictObject({
  list: text.optional().describe('Dotted path to the list of results. Leave out if the file is the list.'),
  id: text.describe('The field that holds the id.'),
  title: text.optional().describe('The field that holds the title.'),
  group: text.optional().describe('The field that holds the area.'),
  outcome: text.describe('The field that holds the outcome.'),
  reason: text.optional().describe('The field that holds the class of a blocked result’s reason.'),
  detail: text.optional().describe('The field that holds the explanation.'),
  outcomes: z
    .record(z.string(), z.enum(['passed', 'failed', 'blocked', 'warning', 'info']))
    .describe('What each outcome word means.'),
  reasons: z.record(z.string(), recordedCodeSchema).optional().describe('The reason code of each class.'),
});

const commandCheckSchema = z.strictObject({
  id: text,
  title: text.describe('What is checked.'),
  group: text.optional().describe('The area that it is listed under.'),
  command: text.describe('Exit status 0 passes.'),
  peer: z
    .strictObject({
      name: text,
      version: text.optional().describe('A command that prints the peer’s version.'),
      minVersion: text.optional().describe('The oldest version that can run this check.'),
    })
    .optional()
    .describe('The foreign program that the command drives.'),
  precondition: text.optional().describe('A command that must exit 0 for the check to run.'),
});

const suiteSettingSchema = z.union([
  text.transform((version) => ({ version })),
  z.strictObject({
    name: text.optional(),
    version: text.optional().describe('An exact version.'),
    path: text.optional().describe('The folder of a local build.'),
    url: webUrl.optional(),
  }),
]);

/** A target as it is written in `verdicts.yaml`. */
export const targetSettingsSchema = z.strictObject({
  format: z.enum(formatNames).describe('The format of its results.'),
  title: text.optional().describe('Its name on pages.'),
  subject: identifier.optional().describe('The thing tested. Targets with one subject share a matrix.'),
  role: z.enum(roles).optional().describe('The subject’s side of the protocol.'),
  protocol: z
    .union([z.array(text).min(1), text])
    .optional()
    .describe('A list makes one target each.'),
  platform: z
    .union([z.array(identifier).min(1), identifier])
    .optional()
    .describe('A list makes one target each.'),
  suite: suiteSettingSchema.optional().describe('An exact version, or its name, version, path and URL.'),
  scenarios: oneOrMany(text).optional().describe('The scenarios that a run must report.'),

  command: text.optional().describe('Runs the suite, or for an MCP client, the client.'),
  start: text.optional().describe('Starts the subject, which gets PORT.'),
  stdio: text.optional().describe('Starts an MCP server that speaks over stdio.'),
  url: text.optional().describe('Where the subject listens.'),
  args: z.array(text).optional().describe('Arguments added to the command that starts the subject.'),
  env: z
    .record(z.string(), z.union([text, z.literal(''), z.null()]))
    .optional()
    .describe('Variables to set; null unsets one.'),
  cwd: text.optional().describe('The folder that commands run in.'),
  headers: z.record(z.string(), text).optional().describe('Headers added to each request to the subject.'),
  timeouts: z
    .strictObject({
      start: duration.prefault('30s').describe('For the subject to become ready.'),
      answer: duration.prefault('10s').describe('For an MCP server to answer the witness.'),
      scenario: duration.prefault('30s').describe('For one scenario or named command.'),
      run: duration.prefault('30m').describe('For the whole run.'),
    })
    .prefault({}),
  witness: z.boolean().default(true).describe('Whether a witness stands between suite and subject.'),
  allowTools: oneOrMany(text).optional().describe('Real tools that the suite may call.'),
  retries: z.number().int().min(0).max(10).default(0).describe('How often to rerun what failed.'),
  mapping: mappingSchema.optional().describe('How to read the `json` format.'),
  checks: z.array(commandCheckSchema).min(1).optional().describe('The commands of the `exit-code` format.'),

  sources: oneOrMany(text).optional().describe('Globs of the files whose change makes passes stale.'),
  maxAge: duration.optional().describe('The age at which passes go stale.'),
  warnings: z.enum(['fail', 'advisory']).default('fail').describe('Whether a warning fails its scenario.'),
  allowBlocked: oneOrMany(recordedCodeSchema).optional().describe('Reason codes that leave the gate green.'),
  gateUnscored: z.boolean().default(false).describe('Whether unscored scenarios count for the gate.'),
  reportOnly: z.boolean().default(false).describe('Publish its results, and keep them out of the gate.'),
  baseline: text.optional().describe('The suite’s own expected-failures file.'),
  baselineReviewedOn: text.optional().describe('The suite version that this file was reviewed on.'),
  control: text.optional().describe('The target for which this one shows that the suite can fail.'),
  notes: z.record(z.string(), text).optional().describe('Notes to show beside scenarios, by id.'),
});

export type TargetSettings = z.output<typeof targetSettingsSchema>;
export type Mapping = z.output<typeof mappingSchema>;
export type CommandCheck = z.output<typeof commandCheckSchema>;
export type FormatName = (typeof formatNames)[number];

/** One subject under one suite in one setting: a column of a matrix. */
export interface Target extends Omit<TargetSettings, 'protocol' | 'platform' | 'suite'> {
  /** `name`, then `@protocol` and `@platform` for each that was a list. */
  id: string;
  /** Its key in `verdicts.yaml`. */
  name: string;
  subject: string;
  protocol?: string;
  platform?: string;
  suite?: { name?: string; version?: string; path?: string; url?: string };
}

function variants(setting: string | string[] | undefined): { value?: string; suffix: string }[] {
  if (!Array.isArray(setting)) return [{ value: setting, suffix: '' }];
  return [...new Set(setting)].map((value) => ({ value, suffix: `@${value}` }));
}

export function expandTarget(name: string, settings: TargetSettings): Target[] {
  return variants(settings.protocol).flatMap((protocol) =>
    variants(settings.platform).map((platform) => ({
      ...settings,
      id: name + protocol.suffix + platform.suffix,
      name,
      subject: settings.subject ?? name,
      protocol: protocol.value,
      platform: platform.value,
    })),
  );
}

/** Whether a reference names this target: its id, or a start of it such as `server` for `server@2025-11-25`. */
export function refersTo(reference: string, targetId: string): boolean {
  return targetId === reference || targetId.startsWith(`${reference}@`);
}

/** Whether `verdicts run` has something to run. Any other target is fed by `verdicts ingest`. */
export function isRunnable(target: Target): boolean {
  return Boolean(target.command ?? target.start ?? target.stdio ?? target.url ?? target.checks);
}
