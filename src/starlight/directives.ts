import { fileURLToPath } from 'node:url';
import type { AstroConfig } from 'astro';
import type { Root, RootContent } from 'mdast';
import type { MdastPluginDefinition } from 'satteri';
import { InputError } from '../util/problem.ts';
import type { DirectiveNode } from '../site/directives/parse.ts';
import { likeDirective } from '../site/directives/usage.ts';
import { expandDirective, isDirective, readDirective, toHtml } from '../site/site.ts';
import { renderedAgainOn } from './private/render-cache.ts';
import type { Site } from './site.ts';
import { resolveLink } from './written-links.ts';

function rawHtml(html: string, { type }: DirectiveNode, path: string): RootContent {
  if (!path.endsWith('.mdx')) return { type: 'html', value: html };
  return {
    type: type === 'textDirective' ? 'mdxJsxTextElement' : 'mdxJsxFlowElement',
    name: 'Fragment',
    attributes: [{ type: 'mdxJsxAttribute', name: 'set:html', value: html }],
    children: [],
  };
}

/** A link, or a component with an `href`, with its address resolved. Any other node is returned as it is. */
function withResolvedLink(node: RootContent, resolve: (link: string) => string): RootContent {
  if (node.type === 'link' || node.type === 'definition') return { ...node, url: resolve(node.url) };
  if (node.type !== 'mdxJsxFlowElement' && node.type !== 'mdxJsxTextElement') return node;
  const attributes = node.attributes.map((each) =>
    'name' in each && each.name === 'href' && typeof each.value === 'string'
      ? { ...each, value: resolve(each.value) }
      : each,
  );
  return attributes.every((each, at) => each === node.attributes[at]) ? node : { ...node, attributes };
}

/** A document's nodes with our directives expanded and its links resolved. Nodes that need neither are not copied. */
function expandDocument(root: Readonly<Root>, path: string, site: Site): RootContent[] {
  const isOurs = site.content.pages.has(path);
  let under = 1;

  function expand(node: DirectiveNode): RootContent[] | undefined {
    const { directive, body } = readDirective(node, under);
    const expansion = expandDirective(directive, site.context);
    if (!expansion) return undefined;
    const kept = 'keepChildren' in expansion && expansion.keepChildren ? body : [];
    return [rawHtml(toHtml(expansion.nodes), node, path), ...expandAll(kept)];
  }

  function expandAll(nodes: readonly RootContent[]): RootContent[] {
    return nodes.flatMap((written) => {
      const node = isOurs ? withResolvedLink(written, (link) => resolveLink(site, path, link)) : written;
      if (node.type === 'heading') under = node.depth;
      const replacement = isDirective(node) && expand(node);
      if (replacement) return replacement;
      if (!('children' in node)) return node;
      const children = expandAll(node.children);
      const isSame =
        children.length === node.children.length &&
        children.every((child, at) => child === node.children[at]);
      return isSame ? node : ({ ...node, children } as RootContent);
    });
  }

  try {
    return expandAll(root.children);
  } catch (error) {
    // Known pages were checked before, with line numbers. This one is imported from elsewhere, or was just edited.
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, file: path })));
  }
}

interface FileData {
  astro?: { frontmatter?: Record<string, unknown> };
}

/** Other Markdown plugins work out a page's route from its place in the docs folder, unless it has a slug. */
function stateSlug({ astro }: FileData, path: string, site: Site): void {
  const page = site.content.pages.get(path);
  if (page && astro?.frontmatter) astro.frontmatter.slug = site.slugOf(path, page.name) || '/';
}

export function satteriPlugin(site: Site): MdastPluginDefinition {
  return {
    name: 'starlight-verdicts',
    before(root, document) {
      const path = document.fileURL ? fileURLToPath(document.fileURL) : '';
      stateSlug(document.data as FileData, path, site);
      if (site.content.pages.has(path) || likeDirective.test(document.source))
        document.setProperty(root, 'children', expandDocument(root, path, site));
    },
  };
}

function remarkPlugin(site: Site) {
  return () =>
    (root: Root, { path = '', data }: { path?: string; data: FileData }) => {
      stateSlug(data, path, site);
      root.children = expandDocument(root, path, site);
    };
}

/** Runs first, so that no other plugin sees prose that a claim withholds. */
export function addDirectives({ processor }: AstroConfig['markdown'], site: Site): void {
  const options = processor.options as { mdastPlugins?: unknown[]; remarkPlugins?: unknown[] };
  const digest = site.digest();
  if (options.mdastPlugins) options.mdastPlugins.unshift(renderedAgainOn(digest, satteriPlugin(site)));
  else if (options.remarkPlugins)
    options.remarkPlugins.unshift([remarkPlugin(site), renderedAgainOn(digest, {})]);
  else {
    throw new InputError({
      message: `directives cannot be expanded by the Markdown processor "${processor.name}"`,
      hint: 'Set `markdown.processor` to satteri() or unified().',
    });
  }
}
