import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { baselineSchema } from '../model/baseline.ts';
import { claimsSchema } from '../model/claims.ts';
import { configSchema } from '../model/config.ts';
import { identifier } from '../model/fields.ts';
import type { Project } from '../model/project.ts';
import { scratchFolder } from '../store/scratch.ts';
import { allFormats, formatNames, targetSchema } from '../suites/index.ts';
import { ownFile } from '../util/own-file.ts';

/** JSON Schemas of the files that users write, by file name. */
export async function editorSchemas(): Promise<Record<string, string>> {
  const target = targetSchema(...(await allFormats()).values()).extend({
    // Editors offer the built-in names, and accept any other.
    format: z.union([z.enum(formatNames), z.string()]).describe('The format of its results.'),
  });
  const schemas = {
    'verdicts.json': configSchema.extend({
      targets: z.record(identifier, target).describe('What to test, by id.'),
    }),
    'claims.json': claimsSchema,
    'baseline.json': baselineSchema,
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [
      name,
      // Editors' YAML support stops at draft 7.
      `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`,
    ]),
  );
}

/** Puts the schemas where the files that `init` writes refer to them. */
export async function writeEditorSchemas(project: Project): Promise<void> {
  const folder = scratchFolder(project, 'schemas');
  // Making them loads every format, so the compiled package has them ready.
  const ready = ownFile('schemas');
  if (existsSync(ready)) return cpSync(ready, folder, { recursive: true });
  for (const [name, text] of Object.entries(await editorSchemas())) writeFileSync(join(folder, name), text);
}
