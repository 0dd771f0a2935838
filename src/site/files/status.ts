import { z } from 'zod';
import { reportSchema, scenarioResultSchema, targetReportSchema } from '../../model/report.ts';
import type { TargetReport } from '../../model/report.ts';
import { safeName } from '../../util/names.ts';
import { absolute, targetHref } from '../links.ts';
import type { SiteFile, ViewContext } from '../types.ts';
import { jsonFile } from './json-file.ts';

/** Up to this many scenarios in all, `status.json` holds them too, as the manual promises. */
const mostInline = 3000;

const scenariosPath = ({ id }: TargetReport) => `status/${safeName(id)}.json`;

function schema(): string {
  const linked = {
    scenarios: z.array(scenarioResultSchema).optional(),
    scenariosUrl: z.string().describe('A file, relative to this one, that holds the target’s `scenarios`.'),
    evidenceUrl: z.string().optional().describe('Its evidence page, if the site’s address is known.'),
  };
  const target = z.union(targetReportSchema.options.map((option: z.ZodObject) => option.extend(linked)));
  const whole = reportSchema.extend({ targets: z.array(target) }).meta({ title: 'Verdicts status.json' });
  // With `io: 'input'` the schema allows extra fields, which later versions may add.
  return JSON.stringify(z.toJSONSchema(whole, { io: 'input', reused: 'ref' }));
}

/** `status.json`, its schema, and the files that it links to. */
export function statusFiles(context: ViewContext): SiteFile[] {
  const { report, address } = context;
  const isInline = report.targets.reduce((sum, { scenarios }) => sum + scenarios.length, 0) <= mostInline;
  const listed = (target: TargetReport) => ({
    ...target,
    scenarios: isInline ? target.scenarios : undefined,
    scenariosUrl: scenariosPath(target),
    evidenceUrl: address.origin && absolute(address, targetHref(context, target.id)),
  });
  return [
    { path: 'status.json', text: () => JSON.stringify({ ...report, targets: report.targets.map(listed) }) },
    { path: 'status.schema.json', text: schema },
    ...report.targets.map((target) =>
      jsonFile(scenariosPath(target), () => ({ scenarios: target.scenarios })),
    ),
  ];
}
