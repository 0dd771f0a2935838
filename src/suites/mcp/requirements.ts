import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { KnownScenario } from '../../model/facts.ts';
import { parseYamlFile } from '../../util/yaml.ts';
import { groupOf } from './groups.ts';
import { pinnedFolder } from './suite.ts';

const names = z.array(z.string()).default([]);
const fileSchema = z.object({
  server: names,
  client: names,
  not_scored: z.array(z.object({ scenario: z.string(), leg: z.string() })).default([]),
});

const parsed = new Map<string, z.output<typeof fileSchema>>();

/** The scenarios that a build of the suite runs for a protocol version, if it has a set for that version. */
export function requirementSet(
  role: string | undefined,
  protocol: string | undefined,
  folder = pinnedFolder(),
): KnownScenario[] | undefined {
  if (role !== 'server' && role !== 'client') return undefined;
  const path = join(folder, 'requirements', `${protocol}.yaml`);
  if (!parsed.has(path) && !existsSync(path)) return undefined;
  const file = parsed.get(path) ?? parseYamlFile(path, path, fileSchema).value;
  parsed.set(path, file);
  const unscored = file.not_scored.filter(({ leg }) => leg === role).map(({ scenario }) => scenario);
  return [...file[role], ...unscored].map((id) => ({
    id,
    scored: !unscored.includes(id),
    group: groupOf(id),
  }));
}

/** Every scenario of a role that some requirement set names. */
export function requiredNames(role: string | undefined): string[] {
  return readdirSync(join(pinnedFolder(), 'requirements'))
    .flatMap((file) => requirementSet(role, basename(file, '.yaml')) ?? [])
    .map(({ id }) => id);
}
