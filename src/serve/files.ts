import { existsSync, openAsBlob, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { lookup } from 'mrmime';

/** The file that a static host would give for a path. Dot-files, and links that lead out of the folder, have none. */
export function fileAt(folder: string, urlPath: string): string | undefined {
  const path = unescape(urlPath);
  if (/(?:^|\/)\.(?!well-known\/)|[\\\0]/.test(path) || path.length > 1000) return undefined;
  const file = [path, `${path}.html`, `${path}/index.html`]
    .map((each) => join(folder, each))
    .find((each) => existsSync(each) && statSync(each).isFile());
  return file && realpathSync(file).startsWith(join(realpathSync(folder), sep)) ? file : undefined;
}

export async function fileResponse(file: string, status = 200): Promise<Response> {
  const type = lookup(file) ?? 'application/octet-stream';
  const isText = /^text\/|json$|xml$/.test(type);
  return new Response(await openAsBlob(file), {
    status,
    headers: {
      'content-type': isText ? `${type}; charset=utf-8` : type,
      // A result's text must never be taken for a page.
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-cache',
    },
  });
}
