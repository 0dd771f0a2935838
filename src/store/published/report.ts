import { z } from 'zod';
import { InputError } from '../../util/problem.ts';
import { reportSchema, scenarioResultSchema, type Report } from '../../model/report.ts';
import { checkData, parseData } from './data.ts';

/** A `status.json`, wherever it lives. */
export interface Published {
  /** How messages name it. */
  name: string;
  bytes: Uint8Array;
  /** The URL of the folder that it was fetched from. */
  home?: string;
  /** Reads a file at a checked, relative URL from it. */
  linked(url: string): Uint8Array | Promise<Uint8Array>;
}

/** It stays beside or below status.json, so that a hostile one can have no other file or host read. */
const linkedUrl = z
  .string()
  .regex(/^(?:\.\/)?[\w@][\w@.-]*(?:\/[\w@][\w@.-]*)*$/, 'must be a plain path beside or below status.json');

export const outlineSchema = z.looseObject({
  format: z.literal(1, 'must be 1: a later one needs a newer version of Verdicts'),
  targets: z.array(z.looseObject({ id: z.string(), scenariosUrl: linkedUrl.optional() })),
});

const linkedSchema = z.object({ scenarios: z.array(scenarioResultSchema) });

const hint = 'Give a status.json that `verdicts build` wrote, or the output of `verdicts status --json`.';

/** The Report in a `status.json`, with the scenarios that it leaves to linked files. */
export async function readPublished({ name, bytes, linked }: Published): Promise<Report> {
  const outline = parseData(outlineSchema, bytes, { file: name, hint });
  // Inline scenarios come first, so that a status.json which was saved on its own can be read.
  for (const target of outline.targets) if (target.scenarios) delete target.scenariosUrl;
  const urls = outline.targets.flatMap(({ scenariosUrl }) => scenariosUrl ?? []);
  if (new Set(urls).size < urls.length) {
    throw new InputError({ file: name, message: 'two targets link to one file of scenarios', hint });
  }
  const targets = outline.targets.map((target) =>
    target.scenariosUrl ? { ...target, scenarios: [] } : target,
  );
  const report = checkData(reportSchema, { ...outline, targets }, { file: name, hint });
  for (const [index, target] of report.targets.entries()) {
    const url = outline.targets[index]?.scenariosUrl;
    if (!url) continue;
    target.scenarios = parseData(linkedSchema, await linked(url), {
      file: `${url} of ${name}`,
      hint,
    }).scenarios;
  }
  return report;
}
