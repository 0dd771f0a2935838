import { z } from 'zod';
import type { CheckFact } from '../../model/facts.ts';
import type { EvidenceFile } from '../../model/run.ts';
import { safeName } from '../../util/names.ts';
import { valueAt } from '../../util/value-at.ts';
import { clip } from '../reading/files.ts';
import { readJson, withShape } from '../reading/json-file.ts';
import { textAt } from './connection/messages.ts';
import { withoutQuotedMessages } from './rules/wording.ts';
import { schemaFaults, type SchemaFault } from './schema-faults.ts';

const outcomes = {
  SUCCESS: 'success',
  FAILURE: 'failure',
  WARNING: 'warning',
  SKIPPED: 'untested',
  INFO: 'info',
} as const;

const optionalText = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);

const entrySchema = z.object({
  id: z.string().min(1),
  name: optionalText,
  description: optionalText,
  status: z.enum(Object.keys(outcomes) as (keyof typeof outcomes)[]),
  timestamp: optionalText,
  errorMessage: optionalText,
  specReferences: z
    .array(z.object({ id: z.string(), url: optionalText }))
    .optional()
    .catch(undefined),
  details: z.unknown().optional(),
});

/** The only `details` that are kept. The rest holds tokens, addresses and the subject's real output. */
type Details = {
  untestable?: true;
  note?: string;
  /** The tool's result was an error. */
  isError?: true;
  /** The result said that there is no such tool. */
  notFound?: true;
  protocolVersionSent?: string;
  faults?: SchemaFault[];
};

/** An entry of `checks.json`, as it is kept for evidence. */
export type Entry = Omit<z.output<typeof entrySchema>, 'details'> & { details?: Details };

const trafficLog = /^(?:incoming-|outgoing-|stream-closed$)/;
const noSuchTool = /\b(?:unknown|no such|unrecognized) tool|\btool\b.{0,80}\b(?:not found|does not exist)/i;

function keptDetails({ status, details }: z.output<typeof entrySchema>): Details | undefined {
  const at = (...path: PropertyKey[]) => valueAt(details, path);
  const kept: Details = {};
  if (at('untestable') === true) kept.untestable = true;
  const note = status === 'SUCCESS' ? undefined : clip(textAt(details, 'note') ?? textAt(details, 'message'));
  if (note) kept.note = note;
  if (at('result', 'isError') === true || at('isError') === true) kept.isError = true;
  const saysNotFound = noSuchTool.test(textAt(details, 'result', 'content', 0, 'text') ?? '');
  if (saysNotFound || at('notFound') === true) kept.notFound = true;
  const version = clip(textAt(details, 'protocolVersionSent'));
  if (version) kept.protocolVersionSent = version;
  const faults = status === 'SUCCESS' ? [] : schemaFaults(details);
  if (faults.length > 0) kept.faults = faults;
  return Object.keys(kept).length > 0 ? kept : undefined;
}

/** Reads a `checks.json`, without the entries that only log traffic. */
export function readEntries(path: string): Entry[] {
  return withShape(readJson(path), z.array(entrySchema), 'a checks.json of the MCP conformance suite')
    .filter(({ id, status }) => !(status === 'INFO' && trafficLog.test(id)))
    .map((entry) => ({
      ...entry,
      description: clip(entry.description),
      errorMessage: clip(withoutQuotedMessages(entry.errorMessage ?? '')),
      details: keptDetails(entry),
    }));
}

export function checkOf(entry: Entry): CheckFact {
  const { id, name, description, status, errorMessage, specReferences, details } = entry;
  const { note, faults, ...marks } = details ?? {};
  return {
    id,
    name,
    description,
    outcome: outcomes[status],
    raw: status,
    message: faults?.map(({ text }) => text).join('\n') ?? errorMessage ?? note,
    links: specReferences?.map(({ id: title, url }) => ({ title, url })),
    details: Object.keys(marks).length > 0 ? marks : undefined,
  };
}

export function evidenceOf(scenario: string, entries: Entry[], attempt = 1): EvidenceFile {
  const name = attempt === 1 ? 'checks.json' : `checks.attempt-${attempt}.json`;
  return { path: `scenarios/${safeName(scenario)}/${name}`, text: `${JSON.stringify(entries, null, 2)}\n` };
}
