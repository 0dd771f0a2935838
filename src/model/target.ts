import { z } from 'zod';
import { valueAt } from '../util/value-at.ts';
import { duration, identifier, oneOrMany, text, webUrl } from './fields.ts';
import { interopEntrySchema } from './interop.ts';
import { releaseName } from './release.ts';
import { recordedCodeSchema } from './verdict.ts';

export const roles = ['server', 'client', 'authorization'] as const;

const suiteSettingSchema = z.union([
  text.transform((version) => ({ version })),
  z.strictObject({
    name: text.optional(),
    version: text.optional().describe('An exact version.'),
    path: text.optional().describe('The folder of a local build.'),
    url: webUrl.optional(),
    scenarios: text.optional().describe('A file that lists its scenarios, for every target on this suite.'),
  }),
]);

const runnerLabels = z.union([text, z.array(text).min(1)]);

/** The settings that every target has in `verdicts.yaml`. Its format may add more. */
export const targetSettingsSchema = z.strictObject({
  format: text.describe('The format of its results.'),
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
  runner: z
    .union([runnerLabels, z.record(identifier, runnerLabels)])
    .optional()
    .describe('Where CI runs it: a runner’s label, a list of labels, or those by platform.'),
  release: z
    .union([z.array(releaseName).min(1), releaseName])
    .optional()
    .describe('The release of the subject that it tests. A list makes one target each.'),
  suite: suiteSettingSchema.optional().describe('An exact version, or its name, version, path and URL.'),
  scenarios: oneOrMany(text).optional().describe('The scenarios that a run must report. `*` is any text.'),
  interop: z.array(interopEntrySchema).optional().describe('Rows of the interoperability page.'),

  command: text.optional().describe('Runs the suite or, with the client role, the client.'),
  start: text.optional().describe('Starts the subject, which gets PORT.'),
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
      answer: duration.prefault('10s').describe('For the subject to answer a request from Verdicts.'),
      scenario: duration.prefault('30s').describe('For one scenario or named command.'),
      run: duration.prefault('30m').describe('For the whole run.'),
    })
    .prefault({}),
  retries: z.number().int().min(0).max(10).default(0).describe('How often to rerun what failed.'),
  failureExitCodes: oneOrMany(z.number().int().min(1))
    .optional()
    .describe('The exit statuses with which the command says that a test failed, if not the usual ones.'),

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

/** One subject under one suite in one setting: a column of a matrix. */
export interface Target extends Omit<TargetSettings, 'protocol' | 'platform' | 'release' | 'suite'> {
  /** `name`, then `@protocol`, `@platform` and `@release` for each that was a list. */
  id: string;
  /** Its key in `verdicts.yaml`. */
  name: string;
  subject: string;
  /** Every shell command in its settings. */
  commands: string[];
  /** The settings that its format adds, without those at their defaults. */
  formatSettings: Record<string, unknown>;
  /** Whether `verdicts run --scenario` can run one of its scenarios. */
  canRunOne?: true;
  /** Its results are another site's, so nothing on this machine describes its runs. */
  imports?: true;
  protocol?: string;
  platform?: string;
  release?: string;
  suite?: { name?: string; version?: string; path?: string; url?: string; scenarios?: string };
}

function variants(setting: string | string[] | undefined): { value?: string; suffix: string }[] {
  if (!Array.isArray(setting)) return [{ value: setting, suffix: '' }];
  return [...new Set(setting)].map((value) => ({ value, suffix: `@${value}` }));
}

/** The settings that a format adds to its targets. */
export interface FormatSettings<Own extends TargetSettings = TargetSettings> {
  /** A change to any of them makes the target's passes stale. */
  settings?: z.ZodObject;
  /** The shell commands among them. They make the target runnable, and are searched for secrets. */
  commands?(settings: Own): (string | undefined)[];
  /** Its `run` can run a single scenario, which the context's `scenario` names. */
  canRunOne?: true;
  /** Its `run` fetches what another site reports. */
  imports?: true;
}

export function expandTarget(name: string, settings: TargetSettings, format: FormatSettings = {}): Target[] {
  const commands = [settings.command, settings.start, ...(format.commands?.(settings) ?? [])];
  const changed = Object.entries(format.settings?.shape ?? {}).flatMap(([key, schema]) => {
    const value = valueAt(settings, [key]);
    return JSON.stringify(value) === JSON.stringify(z.safeParse(schema, undefined).data)
      ? []
      : [[key, value]];
  });
  return variants(settings.protocol).flatMap((protocol) =>
    variants(settings.platform).flatMap((platform) =>
      variants(settings.release).map((release) => ({
        ...settings,
        id: name + protocol.suffix + platform.suffix + release.suffix,
        name,
        subject: settings.subject ?? name,
        protocol: protocol.value,
        platform: platform.value,
        release: release.value,
        commands: commands.filter((command) => command !== undefined),
        formatSettings: Object.fromEntries(changed),
        canRunOne: format.canRunOne,
        imports: format.imports,
      })),
    ),
  );
}

/** The target's `scenarios`, if they are exact ids. With a wildcard, only a run shows which there are. */
export function listedScenarios({ scenarios }: Pick<Target, 'scenarios'>): string[] | undefined {
  return scenarios?.every((id) => !id.includes('*')) ? [...new Set(scenarios)] : undefined;
}

/** Whether a reference names this target: its id, or a start of it such as `server` for `server@2025-11-25`. */
export function refersTo(reference: string, targetId: string): boolean {
  return targetId === reference || targetId.startsWith(`${reference}@`);
}

/** Whether `verdicts run` has something to run. Any other target is fed by `verdicts ingest`. */
export function isRunnable(target: Target): boolean {
  return target.commands.length > 0 || target.url !== undefined || target.imports === true;
}

/** The variables that a target's settings and commands take from the environment. */
export function variableNames({ commands, url, args = [], env = {}, headers = {} }: Target): string[] {
  const namesIn = (texts: unknown[]) =>
    [...texts.join('\n').matchAll(/\$\{?([A-Za-z_]\w*)/g)].map(([, name = '']) => name);
  const used = namesIn([...commands, url, ...args, ...Object.values(headers)]);
  return [...new Set([...used.filter((name) => !Object.hasOwn(env, name)), ...namesIn(Object.values(env))])];
}
