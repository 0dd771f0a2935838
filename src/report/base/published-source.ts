import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { InputError } from '../../util/problem.ts';
import type { Report } from '../../model/report.ts';
import { mostBytes, readDataFile, tooLarge } from './published-data.ts';
import type { Published } from './published.ts';

const statusFile = 'status.json';
const timeLimit = 60_000;

export const isUrl = (source: string) => /^https?:\/\//i.test(source);

/** A source as it may be printed and published: a URL loses its credentials and query. */
export function shownSource(source: string): string {
  if (!isUrl(source)) return source;
  const url = URL.parse(source);
  if (!url) throw new InputError({ message: 'the address of the status.json is not a valid URL' });
  return url.origin + url.pathname;
}

async function download(url: URL, headers: Record<string, string>) {
  const file = shownSource(url.href);
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(timeLimit) });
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

async function fromUrl(source: string): Promise<Published> {
  const name = shownSource(source);
  const url = new URL(source);
  const login = (url.username || url.password) && `${unescape(url.username)}:${unescape(url.password)}`;
  const headers: Record<string, string> = login
    ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` }
    : {};
  url.username = url.password = '';
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, `/${statusFile}`);
  const { bytes, foundAt } = await download(url, headers);
  const linked = async (path: string) => {
    const isSameOrigin = foundAt.origin === url.origin;
    return (await download(new URL(path + foundAt.search, foundAt), isSameOrigin ? headers : {})).bytes;
  };
  return { name, bytes, linked };
}

function fromPath(source: string): Published {
  const path = statSync(source).isDirectory() ? join(source, statusFile) : source;
  return { name: path, bytes: readDataFile(path), linked: (url) => readDataFile(join(dirname(path), url)) };
}

/** The Report at the URL or path of a `status.json`, or of the site that holds one. */
export async function loadPublished(source: string): Promise<Report> {
  const { readPublished } = await import('./published.ts');
  return readPublished(isUrl(source) ? await fromUrl(source) : fromPath(source));
}
