import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { configSchema, type Config } from '../model/config.ts';
import { identifier } from '../model/fields.ts';
import { allFormats, loadFormat, resolveFormat, targetSchema, unknownFormatHint } from '../suites/index.ts';
import { getOrAdd } from '../util/memo.ts';
import { valueAt } from '../util/value-at.ts';
import { plainValue, readYaml, validateYaml, type YamlFile } from '../util/yaml.ts';

/** By format. Making a schema takes far longer than using it, and a project may have hundreds of targets. */
const schemas = new Map<string, z.ZodObject>();

/** The schema of one target, which depends on the format that it names. */
async function schemaFor(target: unknown, root: string): Promise<z.ZodType> {
  const typed = String(valueAt(target, ['format']));
  const name = await resolveFormat(typed, root);
  if (!name) {
    const format = z
      .unknown()
      .refine(() => false, { error: `cannot be "${typed}"`, params: { hint: unknownFormatHint(typed) } });
    return targetSchema().extend({ format }).loose();
  }
  const format = await loadFormat(name);
  const schema = getOrAdd(schemas, name, () =>
    targetSchema(format).extend({ format: z.unknown().transform(() => name) }),
  );
  const unknownKeys = Object.keys(target as object).filter((key) => !Object.hasOwn(schema.shape, key));
  if (unknownKeys.length === 0) return schema;

  // "Unknown key" would mislead where the key belongs to another format.
  const formats = [...(await allFormats())];
  const misplaced = unknownKeys.flatMap((key) => {
    const owners = formats.filter(([, { settings }]) => Object.hasOwn(settings?.shape ?? {}, key));
    const only = owners.map(([owner]) => owner).join(' or ');
    return only ? [[key, z.never(`has no effect on the format ${name}, only on ${only}`)]] : [];
  });
  return schema.extend(Object.fromEntries(misplaced));
}

/** Reads and validates `verdicts.yaml`, loading only the formats that it names. */
export async function readConfig(path: string): Promise<YamlFile<Config>> {
  const file = basename(path);
  const source = readYaml(path, file);
  const written = Object.entries(valueAt(plainValue(source, file), ['targets']) ?? {});
  if (written.length === 0) return validateYaml(source, file, configSchema);
  const ofTargets = await Promise.all(
    written.map(async ([name, target]) => [name, await schemaFor(target, dirname(path))]),
  );
  const targets = z.record(identifier, z.unknown()).pipe(z.object(Object.fromEntries(ofTargets)));
  return validateYaml(source, file, configSchema.extend({ targets })) as YamlFile<Config>;
}
