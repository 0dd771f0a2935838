import { z } from 'zod';
import { targetSettingsSchema, type TargetSettings } from '../model/target.ts';
import { InputError } from '../util/problem.ts';
import type { Format } from './format.ts';

// Loaded on demand, so that a command pays only for the formats that the project uses.
const builtIn: Record<string, () => Promise<{ default: Format }>> = {
  mcp: () => import('./mcp/index.ts'),
  'mcp-spec': () => import('./mcp-spec/index.ts'),
  junit: () => import('./junit/index.ts'),
  ctrf: () => import('./ctrf.ts'),
  tap: () => import('./tap/index.ts'),
  openresponses: () => import('./openresponses.ts'),
  json: () => import('./json.ts'),
  'exit-code': () => import('./exit-code.ts'),
};

export const formatNames = Object.keys(builtIn);

export async function loadFormat(name: string): Promise<Format> {
  const load = formatNames.includes(name) ? builtIn[name] : undefined;
  if (load) return (await load()).default;
  const message = `this Verdicts does not know the result format "${name}"`;
  throw new InputError({ message, hint: 'Upgrade starlight-verdicts.' });
}

/** Every built-in format, by name. */
export async function builtInFormats(): Promise<Map<string, Format>> {
  return new Map(await Promise.all(formatNames.map(async (name) => [name, await loadFormat(name)] as const)));
}

/** The schema of a target that may have the settings of these formats. */
export function targetSchema(...formats: Format[]): z.ZodObject & z.ZodType<TargetSettings> {
  const own = formats.flatMap(({ settings }) => Object.entries(settings?.shape ?? {}));
  const shape = { format: z.enum(formatNames).describe('The format of its results.') };
  return targetSettingsSchema.extend(shape).extend(Object.fromEntries(own) as Record<never, never>);
}
