import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { baselineSchema } from '../model/baseline.ts';
import { claimsSchema } from '../model/claims.ts';
import { configSchema } from '../model/config.ts';
import type { Project } from '../model/project.ts';
import { scratchFolder } from '../store/scratch.ts';

const schemas = {
  'verdicts.json': configSchema,
  'claims.json': claimsSchema,
  'baseline.json': baselineSchema,
};

/** JSON Schemas of the files that users write, by file name. */
export function editorSchemas(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [
      name,
      // Editors' YAML support stops at draft 7.
      `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`,
    ]),
  );
}

/** Puts the schemas where the files that `init` writes refer to them. */
export function writeEditorSchemas(project: Project): void {
  const folder = scratchFolder(project, 'schemas');
  for (const [name, text] of Object.entries(editorSchemas())) writeFileSync(join(folder, name), text);
}
