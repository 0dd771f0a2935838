import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type * as Astro from 'astro';
import { writeEditorSchemas } from '../config/editor-schemas.ts';
import { pathFrom } from '../util/paths.ts';
import { InputError, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { usesPlugin } from '../config/host.ts';
import { scratchFolder } from '../store/scratch.ts';

type Command = 'build' | 'dev';

/** The Astro project that publishes a Verdicts project. */
export interface App {
  astro: typeof Astro;
  root: string;
  /** Whether it is the user's own Astro site. */
  isHost: boolean;
  /** A folder of this process's own, deleted when it exits. */
  scratch: string;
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

function prepareEnvironment(command: Command): void {
  // These are often set for the subject's sake. Astro would take them for its own, and lose the base path
  // or publish drafts.
  for (const name of ['BASE_URL', 'SITE', 'MODE', 'DEV', 'PROD', 'SSR'])
    Reflect.deleteProperty(process.env, name);
  process.env.NODE_ENV = command === 'dev' ? 'development' : 'production';
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  process.env.ASTRO_DISABLE_UPDATE_CHECK = 'true';
}

export async function openApp(project: Project, command: Command): Promise<App> {
  const [mark] = /[#?]/.exec(project.root) ?? [];
  if (mark) {
    const hint = 'Rename the folder, or build from a copy elsewhere.';
    throw new InputError({
      message: `Astro cannot work in a path with "${mark}", such as ${project.root}`,
      hint,
    });
  }
  prepareEnvironment(command);
  const scratch = mkdtempSync(join(scratchFolder(project), `${command}-`));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));

  // They are not committed, so a fresh clone gets them here.
  await writeEditorSchemas(project);

  const isHost = usesPlugin(project.root);
  if (!isHost) (await import('./standalone/scaffold.ts')).scaffold(project.root, scratch, command === 'dev');
  const astro = (await import(isHost ? hostAstro(project.root) : 'astro')) as typeof Astro;
  return { astro, root: isHost ? project.root : scratch, isHost, scratch };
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
