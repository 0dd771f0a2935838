import { z } from 'zod';
import { claimReportSchema, targetReportSchema } from '../model/report.ts';

export { reportSchema } from '../model/report.ts';

const [passed, failed, blocked] = targetReportSchema.options;
const bulk = { scenarios: true } as const;

/** An entry of `targetsLoader()`: a target of the Report, less its scenarios. */
export const targetSchema = z.discriminatedUnion('verdict', [
  passed.omit(bulk),
  failed.omit(bulk),
  blocked.omit(bulk),
]);

/** An entry of `claimsLoader()`: a claim of the Report. */
export const claimSchema = claimReportSchema;
