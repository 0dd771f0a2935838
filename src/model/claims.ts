import { z } from 'zod';
import { exactId, identifier, oneOrMany, text, webUrl } from './fields.ts';
import type { Place } from '../util/problem.ts';

const except = oneOrMany(exactId)
  .optional()
  .describe('Exact ids to leave out: `scenario` or `scenario:check`.');

export const selectorSchema = z
  .strictObject({
    target: text.optional().describe('A target’s id, or its name for all of its versions and platforms.'),
    subject: oneOrMany(identifier).optional().describe('Only the targets of these subjects.'),
    group: oneOrMany(text).optional().describe('Only the scenarios of these areas, where `*` is any text.'),
    scenarios: oneOrMany(text)
      .optional()
      .describe('Ids, where `*` is any text. All scored ones when absent.'),
    scored: z.literal(true).optional().describe('Leave out the unscored scenarios that match.'),
    checks: oneOrMany(text).optional().describe('Only these checks of those scenarios.'),
    except,
  })
  .refine(
    ({ target, subject, group }) => target ?? subject ?? group,
    'needs a `target`, a `subject` or a `group`',
  );

const claimReferenceSchema = z.strictObject({ claim: identifier.describe('Another claim’s id.') });

export const claimSchema = z
  .strictObject({
    id: identifier,
    title: text.describe('The capability, in a few words.'),
    description: text.optional().describe('What it means.'),
    url: webUrl.optional().describe('Where the specification states it.'),
    group: text.optional().describe('The heading that it is listed under.'),
    label: z.boolean().default(false).describe('Show it as a label that is earned, with what it requires.'),
    note: text.optional().describe('Shown beside the verdict, which it never changes.'),
    evidence: oneOrMany(z.union([selectorSchema, claimReferenceSchema]))
      .optional()
      .describe('All of it must pass.'),
    except,
    blocked: z
      .strictObject({
        code: z.enum(['not-built', 'by-design', 'no-suite', 'needs-infrastructure']),
        detail: text,
      })
      .optional()
      .describe('Declares why there is nothing to measure.'),
  })
  .refine((claim) => !(claim.evidence && claim.blocked), {
    path: ['blocked'],
    message: 'cannot be combined with `evidence`: a claim is measured or declared, not both',
  });

export const claimsSchema = z.array(claimSchema);

export type Selector = z.output<typeof selectorSchema>;
export type Claim = z.output<typeof claimSchema> & { place?: Place };
