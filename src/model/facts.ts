import { z } from 'zod';
import { interfaceSchema } from './interface.ts';
import type { Since } from './release.ts';
import { recordedCodeSchema, recordedReasonSchema, type RecordedReason } from './verdict.ts';

/** Facts are stored as JSON, so any value is one. `z.json()` would keep the schema from being compiled. */
const anyJson = z.unknown() as z.ZodType<z.core.util.JSONType>;

export const linkSchema = z.object({ title: z.string(), url: z.string().optional() });

const headersSchema = z.record(z.string(), z.string());

/** One request and what came back, as it is published. */
export const exchangeSchema = z.object({
  title: z.string().describe('The method, and what it asked for.'),
  httpMethod: z.string().optional(),
  requestHeaders: headersSchema.optional(),
  request: z.string().optional(),
  status: z.number().optional(),
  responseHeaders: headersSchema.optional(),
  responses: z.array(z.string()).describe('The messages that came back, in order.'),
  place: z.string().optional().describe('Where in a message the fault is, such as result.content[0].type.'),
  ending: z.string().optional().describe('A sentence on why no proper answer came.'),
  stderr: z.string().optional().describe('The end of what the subject printed before it died.'),
  shapeOnly: z.literal(true).optional().describe('Values that may be private were replaced by their types.'),
  repeat: z.string().optional().describe('Shell commands that send the request again.'),
  file: z.string().optional().describe('The whole exchange, on the machine that ran it.'),
});

/** What a suite said about one check. These shapes are stored: add optional fields only. */
const checkFactSchema = z.object({
  /** Checks with the same id and name are repeats of one check, and the worst of them counts. */
  id: z.string(),
  name: z.string().optional(),
  description: z.string().optional(),
  /** `untested` is anything skipped, disabled or held back; `info` has no verdict. */
  outcome: z.enum(['success', 'failure', 'warning', 'untested', 'info']),
  /** The suite's own status word. */
  raw: z.string(),
  /** Why an `untested` check was not tested. `skipped` when absent. */
  code: recordedCodeSchema.optional(),
  message: z.string().optional(),
  /** Data that the suite gave with the result, as indented JSON. */
  evidence: z.string().optional(),
  links: z.array(linkSchema).optional(),
  /** Verdicts saw this itself, such as a missing test, so it is not part of the suite's own tally. */
  observed: z.literal(true).optional(),
  /** The requests behind a check that did not pass or, in a run of one scenario, behind any check. */
  exchanges: z.array(exchangeSchema).optional(),
  /** What the format's rules need in order to interpret the check. */
  details: z.record(z.string(), anyJson).optional(),
});

export const retrySchema = z.object({
  attempts: z.number().int().min(2),
  /** What failed in the attempts before the last. */
  failures: z.array(z.object({ check: z.string(), message: z.string().optional() })),
});

/** A program that stood on the other side of an interoperability scenario. */
export const peerSchema = z.object({ name: z.string(), version: z.string().optional() });

export const scenarioFactSchema = z.object({
  /** Unique within the run. */
  id: z.string(),
  title: z.string().optional(),
  /** The area that it is listed under. */
  group: z.string().optional(),
  /** Where the specification states it, and its area. */
  url: z.string().optional(),
  groupUrl: z.string().optional(),
  /** The checks of the last attempt. */
  checks: z.array(checkFactSchema),
  /** Why the scenario cannot pass, whatever its checks say. A failed check still wins. */
  blocked: recordedReasonSchema.optional(),
  retry: retrySchema.optional(),
  peer: peerSchema.optional(),
  /** Paths of its evidence files within the run's folder, the last attempt's last. */
  evidence: z.array(z.string()).optional(),
});

export const factsSchema = z.object({
  scenarios: z.array(scenarioFactSchema),
  /** What was observed beside the suite, in a shape that the format defines. */
  observations: anyJson.optional(),
  interface: interfaceSchema.optional(),
});

export type Exchange = z.infer<typeof exchangeSchema>;
export type CheckFact = z.infer<typeof checkFactSchema>;
export type ScenarioFact = z.infer<typeof scenarioFactSchema>;
export type Facts = z.infer<typeof factsSchema>;

/** A rule's correction of what the suite said. No rule can make a pass. */
type Override = { verdict: 'blocked'; reason: RecordedReason } | { verdict: 'failed'; why: string };

/** A check as its format's rules read it. Findings are derived on each load, and never stored. */
export interface CheckFinding extends CheckFact {
  override?: Override;
  /** Its success says nothing about the subject, so it passes only if another check of its scenario did. */
  bookkeeping?: true;
  /** "Not in this version" or "optional, and not declared": if blocked, it does not count against its scenario. */
  optional?: true;
  /**
   * A broken subject would get this success too. So it counts only if one of these scenarios, or the named check in
   * it, passed in the same run. Two such checks cannot vouch for each other.
   */
  companions?: { scenario: string; check?: string }[];
}

export interface ScenarioFinding extends ScenarioFact {
  checks: CheckFinding[];
  /** For a scenario outside the target's known list. Scored when absent. */
  scored?: boolean;
  /** For an imported scenario, what its site says. */
  since?: Since;
}

export const knownScenarioSchema = z.object({
  id: z.string(),
  scored: z.boolean(),
  group: z.string().optional(),
});

/** A scenario that a target is expected to report. */
export type KnownScenario = z.infer<typeof knownScenarioSchema> &
  Pick<ScenarioFact, 'title' | 'url' | 'groupUrl' | 'peer'>;
