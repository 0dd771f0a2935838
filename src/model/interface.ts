import { z } from 'zod';
import { verdictSchema } from './verdict.ts';

const optionalText = z.string().optional();

export const itemKinds = ['tool', 'prompt', 'template', 'capability', 'resource'] as const;

/** A result of the same run that tested an item. */
const itemTestSchema = z.object({
  scenario: z.string(),
  check: optionalText,
  used: z.literal(true).optional().describe('It called or read the item, and did not only see it listed.'),
});

/** One thing that a subject offers, in its own words. These shapes are stored: add optional fields only. */
const itemSchema = z.object({
  kind: z.enum(itemKinds),
  name: z.string(),
  title: optionalText,
  description: optionalText,
  input: z.json().optional().describe('A JSON Schema of its parameters.'),
  output: z.json().optional().describe('A JSON Schema of its result.'),
  annotations: z.record(z.string(), z.json()).optional(),
  guarantees: z
    .record(z.string(), z.boolean())
    .optional()
    .describe(
      'For each annotation of known meaning, whether it promises callers something, such as no writes.',
    ),
  tests: z.array(itemTestSchema).optional(),
});

/** What a subject said that it offers. */
export const interfaceSchema = z.object({
  name: optionalText,
  version: optionalText,
  description: optionalText,
  protocol: optionalText.describe('The protocol version that it agreed to.'),
  items: z.array(itemSchema),
  unread: z.array(z.enum(itemKinds)).optional().describe('Kinds whose list could not be read to its end.'),
  resourceCount: z.number().optional(),
});

const judgedTestSchema = itemTestSchema.extend({
  result: verdictSchema,
  unscored: z.literal(true).optional(),
  onRetry: z.literal(true).optional().describe('Its scenario passed only on a retry.'),
});

export const interfaceReportSchema = interfaceSchema.extend({
  items: z.array(itemSchema.extend({ tests: z.array(judgedTestSchema) })),
});

/** What a change means to a client that was written before it, worst first. */
export const impacts = {
  breaking: { label: 'breaking' },
  unclassified: { label: 'cannot be classed' },
  compatible: { label: 'compatible' },
  wording: { label: 'wording only' },
} as const;

export type Impact = keyof typeof impacts;
export const impactNames = Object.keys(impacts) as [Impact, ...Impact[]];

export const interfaceChangeSchema = z.object({
  impact: z.enum(impactNames),
  kind: z.enum(itemKinds),
  name: optionalText.describe('Absent for a change to the whole list.'),
  message: z.string(),
  targets: z.array(z.string()),
});

export type ItemKind = (typeof itemKinds)[number];
export type ItemTest = z.infer<typeof itemTestSchema>;
export type Item = z.infer<typeof itemSchema>;
export type Interface = z.infer<typeof interfaceSchema>;
export type InterfaceReport = z.infer<typeof interfaceReportSchema>;
export type InterfaceChange = z.infer<typeof interfaceChangeSchema>;

export const itemKey = ({ kind, name }: Pick<Item, 'kind' | 'name'>) => `${kind} ${name}`;
