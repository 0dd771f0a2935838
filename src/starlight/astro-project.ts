import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type * as Astro from 'astro';
import type { Project } from '../model/project.ts';
import { scratchFolder } from '../store/scratch.ts';
import { pathFrom } from '../util/paths.ts';
import { InputError, type Problem } from '../util/problem.ts';

type Command = 'build' | 'dev';

/** A new folder in `.verdicts/` that is deleted when this process exits. */
export function workFolder(project: Project, command: Command): string {
  const scratch = scratchFolder(project);
  // A build that was killed left its folder. A recent one may belong to a live process.
  for (const path of readdirSync(scratch).flatMap((name) =>
    name.startsWith('build-') ? join(scratch, name) : [],
  )) {
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
    if (age > 24 * 60 * 60 * 1000) rmSync(path, { recursive: true, force: true });
  }
  const folder = mkdtempSync(join(scratch, `${command}-`));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
  return folder;
}

/** Refuses to go on without Astro, which a light install leaves out. */
export function requireAstro(need: string): void {
  try {
    for (const name of ['astro', '@astrojs/starlight']) import.meta.resolve(name);
  } catch {
    throw new InputError({
      message: `${need} needs Astro and Starlight, which this install of Verdicts leaves out`,
      hint: 'Install Verdicts again with its peer dependencies: without `--omit=peer` or `--legacy-peer-deps`.',
    });
  }
}

/** The site's own Astro, since the command may be installed elsewhere. */
function hostAstro(root: string): string {
  try {
    return pathToFileURL(createRequire(join(root, 'package.json')).resolve('astro')).href;
  } catch {
    throw new InputError({
      message: 'this folder is an Astro site that uses the plugin, and Astro is not installed in it',
      hint: 'Install its packages, for example with `npm install`.',
    });
  }
}

export function prepareEnvironment(command: Command): void {
  // These are often set for the subject's sake. Astro would take them for its own, and lose the base path
  // or publish drafts.
  for (const name of ['BASE_URL', 'SITE', 'MODE', 'DEV', 'PROD', 'SSR'])
    Reflect.deleteProperty(process.env, name);
  process.env.NODE_ENV = command === 'dev' ? 'development' : 'production';
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  process.env.ASTRO_DISABLE_UPDATE_CHECK = 'true';
}

/** Loads Astro for a project: the one in `host`, the user's own Astro site, or else ours. */
export async function loadAstro(project: Project, command: Command, host?: string): Promise<typeof Astro> {
  const [mark] = /[#?]/.exec(project.root) ?? [];
  if (mark) {
    const hint = 'Rename the folder, or build from a copy elsewhere.';
    throw new InputError({
      message: `Astro cannot work in a path with "${mark}", such as ${project.root}`,
      hint,
    });
  }
  prepareEnvironment(command);
  return (await import(host ? hostAstro(host) : 'astro')) as typeof Astro;
}

interface BuildError extends Error {
  problems?: Problem[];
  errors?: BuildError[];
  hint?: string;
  loc?: { file?: string; line?: number; column?: number };
  id?: string;
  type?: string;
}

function problemsIn(error: BuildError, root: string): Problem[] {
  // The plugin may be another installation than the command, with an `InputError` class of its own.
  if (error.problems) return error.problems;
  if (error.errors) return error.errors.flatMap((inner) => problemsIn(inner, root));
  const file = error.loc?.file ?? error.id;
  if (!file && !error.type?.startsWith('Astro')) return [];
  return [
    {
      file: file && pathFrom(root, file),
      line: error.loc?.line || undefined,
      // The bundler's drawing shows compiled code, not the user's.
      message: stripVTControlCharacters(error.message).replace(/\s*╭.*/s, ''),
      hint: error.hint,
    },
  ];
}

/** What Astro rejects in a user's files is bad input, like any other. */
export function rethrowAsInput(root: string): (error: Error) => never {
  return (error) => {
    const problems = problemsIn(error, root);
    throw problems.length > 0 ? new InputError(problems) : error;
  };
}
