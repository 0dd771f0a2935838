import { z } from 'zod';
import { peerSchema } from './facts.ts';
import { oneOrMany, text } from './fields.ts';
import { tallySchema, withVerdict } from './verdict.ts';

/** What a target says about some of its scenarios, for the interoperability page. */
export const interopEntrySchema = z.strictObject({
  scenarios: oneOrMany(text).describe('Ids, where `*` is any text.'),
  peer: z
    .union([text.transform((name) => ({ name })), z.strictObject({ name: text, version: text.optional() })])
    .optional()
    .describe('The foreign program on the other side: its name, or its name and version.'),
  title: text.optional().describe('What is checked. With it, these scenarios share one row.'),
  group: text.optional().describe('The heading that they are listed under.'),
  where: text.optional().describe('Where they run, such as a CI job.'),
  appliesTo: text
    .optional()
    .describe('What the results apply to, if not the whole subject as it was tested.'),
});

const optionalText = z.string().optional();

export const interopRowSchema = withVerdict({
  peer: peerSchema.optional(),
  title: optionalText,
  group: optionalText,
  where: optionalText,
  appliesTo: optionalText,
  scenarios: z.array(z.string()).describe('Worst first. Empty if the run holds none of them.'),
  counts: tallySchema,
});

export type InteropEntry = z.output<typeof interopEntrySchema>;
export type InteropRow = z.infer<typeof interopRowSchema>;
