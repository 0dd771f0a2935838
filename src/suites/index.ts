import { z } from 'zod';
import { targetSettingsSchema, type TargetSettings } from '../model/target.ts';
import { InputError, suggest } from '../util/problem.ts';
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
  verdicts: () => import('./verdicts/index.ts'),
};

export const formatNames = Object.keys(builtIn);

/** A format that the user brings: the path of a module, or a package. */
const customName = /^(?:\.{1,2}\/|npm:)/;
const loadCustom = () => import('./custom/index.ts');

/** A format's name as it is stored, or undefined if nothing has that name. An installed package gains `npm:`. */
export async function resolveFormat(typed: string, root: string): Promise<string | undefined> {
  if (formatNames.includes(typed) || customName.test(typed)) return typed;
  const isPackage = (await loadCustom()).locateModule(`npm:${typed}`, root)?.startsWith('file:');
  return isPackage ? `npm:${typed}` : undefined;
}

/** Why a name is no format, and what to write in its place. */
export function unknownFormatHint(typed: string): string {
  const own = 'A format of your own is a path that starts with ./, or a package that is installed.';
  return `${suggest(typed, formatNames)} ${own}`;
}

/** The stored name of a format that was typed on the command line. */
export async function requireFormat(typed: string, root: string): Promise<string> {
  const name = await resolveFormat(typed, root);
  if (name) return name;
  throw new InputError({ message: `--format cannot be "${typed}"`, hint: unknownFormatHint(typed) });
}

export async function loadFormat(name: string): Promise<Format> {
  const load = formatNames.includes(name) ? builtIn[name] : customName.test(name) ? loadCustom : undefined;
  if (load) return (await load()).default;
  const message = `this Verdicts does not know the result format "${name}"`;
  throw new InputError({ message, hint: 'Upgrade starlight-verdicts.' });
}

/** Every built-in format by name, and the one that stands for all of the user's own. */
export async function allFormats(): Promise<Map<string, Format>> {
  const loaders = Object.entries({ ...builtIn, 'a format of your own': loadCustom });
  return new Map(
    await Promise.all(loaders.map(async ([name, load]) => [name, (await load()).default] as const)),
  );
}

/** The schema of a target that may have the settings of these formats. */
export function targetSchema(...formats: Format[]): z.ZodObject & z.ZodType<TargetSettings> {
  const own = formats.flatMap(({ settings }) => Object.entries(settings?.shape ?? {}));
  return targetSettingsSchema.extend(Object.fromEntries(own) as Record<never, never>);
}
