import { z } from 'zod';
import type { RecordedReason } from './verdict.ts';

/** A sign in the result files that some results are missing from them. It is stored. */
export const omissionSchema = z.object({
  kind: z.enum([
    'failures-missing',
    'skips-missing',
    'tests-missing',
    'no-plan',
    'outside-plan',
    'bail-out',
    'interrupted',
    'runner-error',
    'unreadable-file',
    'leftover-file',
  ]),
  file: z.string().optional(),
  /** The runner's own words. */
  text: z.string().optional(),
  /** How many results the file promises, and how many it holds. */
  stated: z.number().optional(),
  found: z.number().optional(),
});

export type Omission = z.infer<typeof omissionSchema>;

export function omissionReason({ kind, file = 'The report', text, stated, found }: Omission): RecordedReason {
  const words = text ? `: ${text}` : '.';
  const promise = (what: string) => `${file} promises ${stated} ${what}, and holds ${found}.`;
  const reasons: Record<Omission['kind'], [RecordedReason['code'], string]> = {
    'failures-missing': ['no-result', promise('failed')],
    'skips-missing': ['no-result', promise('skipped')],
    'tests-missing': ['not-run', promise(stated === 1 ? 'test' : 'tests')],
    'no-plan': ['no-result', `${file} has no plan, so it may have been cut short.`],
    'outside-plan': ['inconclusive', `${file} holds results that do not fit its plan${words}`],
    'bail-out': ['not-run', `The runner bailed out${words}`],
    interrupted: ['no-result', `${file} ends in the middle of a test, so the runner was interrupted.`],
    'runner-error': ['no-result', `The runner could not run some tests${words}`],
    'unreadable-file': ['no-result', `${file} is named like a report, and holds no results.`],
    'leftover-file': ['inconclusive', `${file} is from ${text}, long before the other files. Delete it.`],
  };
  const [code, detail] = reasons[kind];
  return { code, detail };
}
