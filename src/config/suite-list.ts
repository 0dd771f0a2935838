import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { KnownScenario } from '../model/facts.ts';
import { text, webUrl } from '../model/fields.ts';
import { cleanName } from '../suites/reading/collector.ts';
import { InputError } from '../util/problem.ts';
import { parseYamlFile, readTypedFile } from '../util/yaml.ts';

const listSchema = z.array(
  z.union([
    text.transform((id) => ({ id })),
    z.strictObject({
      id: text,
      title: text.optional(),
      group: text.optional(),
      url: webUrl.optional(),
      groupUrl: webUrl.optional(),
    }),
  ]),
);

/** The scenarios in the file that `suite.scenarios` names: a YAML or JSON list, or else one id on each line. */
export function readSuiteList(root: string, file: string): KnownScenario[] {
  const path = resolve(root, file);
  if (!existsSync(path)) {
    const hint = 'Give the path of a file that lists the suite’s scenarios.';
    throw new InputError({ message: `\`suite.scenarios\` names "${file}", which does not exist`, hint });
  }
  const entries: Omit<KnownScenario, 'scored'>[] = /\.(?:json|ya?ml)$/i.test(file)
    ? parseYamlFile(path, file, listSchema.default([])).value
    : readTypedFile(path, file)
        .split(/[\r\n]+/)
        .map((id) => ({ id }));
  const byId = new Map<string, KnownScenario>();
  for (const entry of entries) {
    // Cleaned in the same way as the names in a report, so that the two match.
    const [id, title, group] = [entry.id, entry.title, entry.group].map(
      (name) => cleanName(name) || undefined,
    );
    if (id && !byId.has(id)) byId.set(id, { ...entry, id, title, group, scored: true });
  }
  if (byId.size === 0) throw new InputError({ file, message: 'lists no scenario' });
  return [...byId.values()];
}
