import {
  createMcpHandler,
  hostHeaderValidationResponse,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import { answerMarkdown } from '../site/explain/markdown.ts';
import type { ViewContext } from '../site/types.ts';
import { fileAt, fileResponse } from './files.ts';
import { createMcpServer, maxQuestionLength } from './mcp.ts';
import { openSource, type Source } from './source.ts';

export type Handler = (request: Request) => Promise<Response>;

export interface HandlerOptions {
  /** A built site's folder, whose files are then served too, or the URL or path of a site or its `status.json`. */
  from: string;
  /** Answers what the handler does not, such as a host's own way to serve static files. */
  fallback?: (request: Request) => Response | Promise<Response>;
  /** The only host names to answer to. Give them for a private site, against DNS rebinding. */
  hosts?: string[];
}

const respond = (status: number, text: string, headers?: Record<string, string>) =>
  new Response(text, {
    status,
    headers: {
      'content-type': 'text/markdown; charset=utf-8',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-cache',
      ...headers,
    },
  });

/** Added to a mirror when it is served. It is not in the built file, since a static host cannot answer questions. */
function askNote({ origin, pathname }: URL): string {
  return `\n---\n\nTo ask a question, request \`${origin}${pathname}?ask=<question>\`. The answer is verdicts with their reasons and links, or "No evidence". A read-only MCP server is at \`${origin}/mcp\`.\n`;
}

export function handlerOf(source: Source, { fallback, hosts }: Omit<HandlerOptions, 'from'>): Handler {
  const { folder } = source;

  /** Links lead to the pages that are served here, if any are. */
  async function contextAt({ origin }: URL): Promise<ViewContext> {
    const context = await source.context();
    return folder ? { ...context, address: { ...context.address, origin } } : context;
  }
  const mcp = createMcpHandler(({ requestInfo }) =>
    createMcpServer(() => (requestInfo ? contextAt(new URL(requestInfo.url)) : source.context())),
  );

  async function page(request: Request, url: URL): Promise<Response> {
    const { base } = folder ? (await source.context()).address : { base: '/' };
    if (folder && base !== '/' && url.pathname === '/')
      return respond(302, '', { location: base + url.search });
    const path = `${url.pathname}/`.startsWith(base) ? url.pathname.slice(base.length) : url.pathname;
    const file = folder && fileAt(folder, path);
    const question = url.searchParams.get('ask')?.trim();
    if (question && /\.md$|\/llms(?:-full)?\.txt$/.test(url.pathname) && (file || !folder)) {
      if (question.length > maxQuestionLength)
        return respond(400, `A question may have ${maxQuestionLength} characters.\n`);
      return respond(200, answerMarkdown(await contextAt(url), question));
    }
    if (file) return fileResponse(file);
    if (fallback) return fallback(request);
    const notFound = folder && url.pathname.endsWith('/') && fileAt(folder, '404.html');
    return notFound ? fileResponse(notFound, 404) : respond(404, 'There is no such page.\n');
  }

  async function handle(request: Request): Promise<Response> {
    const url = new URL(request.url);
    const refused = hosts && hostHeaderValidationResponse(request, hosts);
    if (refused) return refused;
    if (url.pathname === '/mcp')
      return originValidationResponse(request, hosts ?? [url.hostname]) ?? mcp.fetch(request);
    if (!['GET', 'HEAD'].includes(request.method))
      return fallback ? fallback(request) : respond(405, 'This site is read-only.\n', { allow: 'GET, HEAD' });
    const response = await page(request, url);
    const isMirror =
      response.status === 200 && /\.md$|\/llms\.txt$/.test(url.pathname) && !url.searchParams.get('ask');
    return isMirror ? respond(200, (await response.text()) + askNote(url)) : response;
  }

  return (request) =>
    handle(request).catch((error: unknown) => {
      // The cause may name this machine's paths, so it goes to the log alone.
      console.error(error instanceof Error ? error.message : error);
      return respond(503, 'The results cannot be read just now.\n');
    });
}

/** Answers `GET <page>.md?ask=…` and MCP at `/mcp`, for any host that runs a `Request` to `Response` function on Node. */
export function createHandler({ from, ...options }: HandlerOptions): Handler {
  return handlerOf(openSource(from), options);
}
