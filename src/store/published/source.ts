import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { globSync } from 'tinyglobby';
import { InputError } from '../../util/problem.ts';
import type { Report } from '../../model/report.ts';
import { mostBytes, readDataFile, tooLarge } from './data.ts';
import type { Published } from './report.ts';

const statusFile = 'status.json';
const timeLimit = 60_000;

/**
 * Finds status.json among a site's files. A plugin site has it under a prefix, and a Pages branch has more
 * under `pr/`, which are previews.
 */
export function findStatusFile(paths: string[]): string | undefined {
  const all = new Set(paths);
  return paths
    .filter((path) => /(?:^|\/)status\.json$/.test(path) && !/^pr\/\d+\//.test(path))
    .filter((path) => all.has(path.replace(/status\.json$/, 'llms.txt')))
    .sort((a, b) => a.length - b.length)[0];
}

/** The status.json of the site that is built in a folder. */
export function statusFileIn(folder: string): string | undefined {
  if (existsSync(join(folder, statusFile))) return join(folder, statusFile);
  const found = findStatusFile(
    globSync('**/{status.json,llms.txt}', { cwd: folder, ignore: '**/node_modules' }),
  );
  return found && join(folder, found);
}

export const isUrl = (source: string) => /^https?:\/\//i.test(source);

/** A source as it may be printed and published: a URL loses its credentials and query. */
export function shownSource(source: string): string {
  if (!isUrl(source)) return source;
  const url = URL.parse(source);
  if (!url) throw new InputError({ message: 'the address of the status.json is not a valid URL' });
  return url.origin + url.pathname;
}

async function download(url: URL, headers: Record<string, string>, stop: AbortSignal[]) {
  const file = shownSource(url.href);
  try {
    const response = await fetch(url, {
      headers,
      signal: AbortSignal.any([...stop, AbortSignal.timeout(timeLimit)]),
    });
    if (!response.ok) {
      await response.body?.cancel();
      const hint = 'Check the address. A site has its status.json once it has been deployed.';
      throw new InputError({ file, message: `the server answered ${response.status}`, hint });
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      if ((size += chunk.length) > mostBytes) throw tooLarge(file);
      chunks.push(chunk);
    }
    return { bytes: Buffer.concat(chunks), foundAt: new URL(response.url) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { cause, message } = error as Error;
    const why = (cause as NodeJS.ErrnoException | undefined)?.code ?? message;
    throw new InputError({
      file,
      message: `could not be fetched: ${why}`,
      hint: 'Check the address and the network.',
    });
  }
}

async function fromUrl(source: string, stop: AbortSignal[]): Promise<Published> {
  const name = shownSource(source);
  const url = new URL(source);
  const login = (url.username || url.password) && `${unescape(url.username)}:${unescape(url.password)}`;
  const headers: Record<string, string> = login
    ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` }
    : {};
  url.username = url.password = '';
  const below = (path: string) => {
    const file = new URL(url);
    file.pathname = url.pathname.replace(/\/?$/, `/${path}`);
    return download(file, headers, stop);
  };
  const { bytes, foundAt } = await (url.pathname.endsWith('.json')
    ? download(url, headers, stop)
    : // The plugin's default prefix. If that fails too, the first error is the one to show.
      below(statusFile).catch((error: unknown) =>
        below(`status/${statusFile}`).catch(() => Promise.reject(error)),
      ));
  const linked = async (path: string) => {
    const isSameOrigin = foundAt.origin === url.origin;
    return (await download(new URL(path + foundAt.search, foundAt), isSameOrigin ? headers : {}, stop)).bytes;
  };
  return { name, bytes, linked, home: shownSource(new URL('.', foundAt).href) };
}

function fromPath(source: string): Published {
  const path = statSync(source).isDirectory() ? (statusFileIn(source) ?? join(source, statusFile)) : source;
  return { name: path, bytes: readDataFile(path), linked: (url) => readDataFile(join(dirname(path), url)) };
}

/** The `status.json` at a URL or path, or of the site there, as yet unparsed. */
export const findPublished = async (source: string, ...stop: AbortSignal[]): Promise<Published> =>
  isUrl(source) ? fromUrl(source, stop) : fromPath(source);

/** The Report at the URL or path of a `status.json`, or of the site that holds one. */
export async function openPublished(source: string): Promise<{ report: Report; home?: string }> {
  const { readPublished } = await import('./report.ts');
  const published = await findPublished(source);
  return { report: await readPublished(published), home: published.home };
}

export const loadPublished = async (source: string): Promise<Report> => (await openPublished(source)).report;
