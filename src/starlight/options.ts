import { z } from 'zod';
import { describeIssues, listingValidKeys } from '../util/issues.ts';
import { InputError } from '../util/problem.ts';

export interface VerdictsOptions {
  /**
   * The route under which the status pages and files go. Empty for the site's root.
   * @default 'status'
   */
  prefix?: string;
  /**
   * The folder that holds `verdicts.yaml`, from the Astro project's root.
   * @default '.'
   */
  root?: string;
  /**
   * Which of the site's own pages get a Markdown mirror: those that use a directive, or all.
   * @default 'directives'
   */
  mirrors?: 'directives' | 'all';
}

const optionsSchema = z.strictObject({
  prefix: z
    .string()
    .transform((route) => route.replace(/^\/+|\/+$/g, ''))
    .pipe(
      z.string().regex(/^(?:[\w-][\w.-]*(?:\/|$))*$/, 'must be a route such as "status" or "project/status"'),
    )
    .default('status'),
  root: z.string().default('.'),
  mirrors: z.enum(['directives', 'all']).default('directives'),
}) satisfies z.ZodType<Required<VerdictsOptions>, VerdictsOptions>;

export function parseOptions(input: VerdictsOptions): Required<VerdictsOptions> {
  const parsed = optionsSchema.safeParse(input, listingValidKeys);
  if (parsed.success) return parsed.data;
  throw new InputError(
    describeIssues(parsed.error, input).map(({ message, hint }) => ({
      message: `starlight-verdicts options: ${message}`,
      hint,
    })),
  );
}
