import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { sha256 } from '../../util/names.ts';
import { ownFile } from '../../util/own-file.ts';
import { requireAstro } from '../astro-project.ts';
import type * as Server from './server.ts';

/** Starlight's layout, compiled ahead of time. `assets` is the folder of its scripts and styles. */
export type Shell = typeof Server & { assets: string };

/** Where `scripts/compile.mjs` puts the shell. */
export const packagedShell = ownFile('starlight/shell/compiled');

const cache = ownFile('../node_modules/.cache/starlight-verdicts');
const inputList = join(cache, 'inputs.json');
const day = 24 * 60 * 60 * 1000;

/** The cached shell's folder, named for the content of all that it is compiled from. */
function cachedShell(): string {
  const imported = existsSync(inputList) ? (JSON.parse(readFileSync(inputList, 'utf8')) as string[]) : [];
  const patterns = ['starlight/**', 'site/assets/**', '../package{,-lock}.json'];
  const paths = [...globSync(patterns, { cwd: ownFile('.'), absolute: true }).sort(), ...imported];
  const digests = paths.map((path) => [path, existsSync(path) && sha256(readFileSync(path))]);
  return join(cache, sha256(JSON.stringify(digests)).slice(0, 16));
}

/** Compiles in a process of its own, since Astro changes the environment and keeps state. */
function compileIntoCache(): string {
  requireAstro('running from source');
  mkdirSync(cache, { recursive: true });
  for (const old of globSync('*', { cwd: cache, absolute: true, onlyDirectories: true })) {
    if (statSync(old).mtimeMs < Date.now() - day) rmSync(old, { recursive: true, force: true });
  }
  const draft = join(cache, `draft-${process.pid}`);
  const script = `const { compileShell } = await import(process.argv[1]);
    console.log(JSON.stringify(await compileShell(process.argv[2])));`;
  const compiler = pathToFileURL(ownFile('starlight/shell/compile.ts')).href;
  const inputs = execFileSync(process.execPath, ['--input-type=module', '-e', script, compiler, draft]);
  writeFileSync(`${draft}.json`, inputs);
  renameSync(`${draft}.json`, inputList);
  const folder = cachedShell();
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another build may have compiled the same shell meanwhile.
    if (!existsSync(folder)) throw error;
    rmSync(draft, { recursive: true });
  }
  return folder;
}

/** The source has no shell, so there it is compiled on first use and after each edit. */
function findShell(): string {
  const folder = existsSync(packagedShell) ? packagedShell : cachedShell();
  return existsSync(folder) ? folder : compileIntoCache();
}

let found: string | undefined;
const shellFolder = () => (found ??= findShell());

export const shellEntry = (): string => pathToFileURL(join(shellFolder(), 'server/entry.mjs')).href;

export async function openShell(): Promise<Shell> {
  const server = (await import(shellEntry())) as typeof Server;
  return { ...server, assets: join(shellFolder(), 'client/_astro') };
}
