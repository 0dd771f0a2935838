import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';

/** An Astro site that uses the plugin. */
interface Host {
  root: string;
  /** Its `srcDir`. */
  source: string;
  /** The folder of the project that it publishes: the plugin's `root`. */
  project: string;
}

/** The site in a folder, read from the text of its config, since `check` must work where Astro is not installed. */
export function hostIn(root: string): Host | undefined {
  const config = ['js', 'mjs', 'ts', 'mts']
    .map((ending) => join(root, `astro.config.${ending}`))
    .map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : ''))
    .find((text) => /['"]starlight-verdicts['"]/.test(text));
  if (!config) return undefined;
  // The first string of the value, so that `resolve(here, '..')` reads as '..'. Starlight's `root: {…}` is a locale.
  const pathOf = (key: string) =>
    new RegExp(`^(?:(?!//).)*?\\b${key}\\s*:\\s*[\\w.(, ]*['"\`]([^'"\`]*)`, 'm').exec(config)?.[1];
  return {
    root,
    source: resolve(root, pathOf('srcDir') ?? 'src'),
    project: resolve(root, pathOf('root') ?? '.'),
  };
}

/** Whether a folder is an Astro site that uses the plugin. */
export const usesPlugin = (root: string): boolean => hostIn(root) !== undefined;

/** The Astro site that publishes a project: in its folder, above it, or up to two folders below it. */
export function findHost(project: string): Host | undefined {
  const folders = [project];
  for (let folder = project; dirname(folder) !== folder;) folders.push((folder = dirname(folder)));
  const below = globSync('{*,*/*}/astro.config.*', {
    cwd: project,
    absolute: true,
    ignore: '**/node_modules',
  });
  return [...folders, ...below.sort().map((path) => resolve(path, '..'))]
    .map(hostIn)
    .find((host) => host?.project === project);
}
