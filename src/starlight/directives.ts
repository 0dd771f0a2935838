import { fileURLToPath } from 'node:url';
import type { AstroConfig } from 'astro';
import type { Parents, Root, RootContent } from 'mdast';
import type { Directives } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import type { MdastPluginEntry, MdastVisitorContext } from 'satteri';
import { InputError } from '../model/problem.ts';
import { directiveNames, expandDirective, toHtml } from '../views/site.ts';
import type { Site } from './site.ts';

const kinds = { textDirective: 'text', leafDirective: 'leaf', containerDirective: 'container' } as const;

const anyDirective = new RegExp(`(?<![\\p{L}\\p{N}]):(?:${directiveNames.join('|')})(?![\\w-])`, 'u');

/** A quick look, which a directive quoted in code also satisfies. */
export function mayUseDirective(source: string): boolean {
  return anyDirective.test(source);
}

function rawHtml(html: string, { type }: Directives, path: string): RootContent {
  if (!path.endsWith('.mdx')) return { type: 'html', value: html };
  return {
    type: type === 'textDirective' ? 'mdxJsxTextElement' : 'mdxJsxFlowElement',
    name: 'Fragment',
    attributes: [{ type: 'mdxJsxAttribute', name: 'set:html', value: html }],
    children: [],
  } as RootContent;
}

/** What takes a directive's place, or undefined for one that is not ours. */
function expand(node: Directives, path: string, site: Site): RootContent[] | undefined {
  const [first] = node.children;
  const isContainer = node.type === 'containerDirective';
  const hasLabel = first?.type === 'paragraph' && first.data?.directiveLabel === true;
  const attributes = Object.entries(node.attributes ?? {}).map(([key, value]) => [key, value ?? '']);
  try {
    const expansion = expandDirective(
      {
        kind: kinds[node.type],
        name: node.name,
        label: isContainer ? (hasLabel ? toString(first) : '') : toString(node),
        attributes: Object.fromEntries(attributes),
      },
      site.context,
    );
    if (!expansion) return undefined;
    const kept = 'keepChildren' in expansion && expansion.keepChildren ? node.children.slice(+hasLabel) : [];
    return [rawHtml(toHtml(expansion.nodes), node, path), ...kept];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, file: path })));
  }
}

function isDirective(node: RootContent): node is Directives {
  return node.type in kinds;
}

/** The nodes with every directive in and under them expanded. Those with none are returned as they are. */
function expandAll(nodes: readonly RootContent[], path: string, site: Site): RootContent[] {
  return nodes.flatMap((node) => {
    const replacement = isDirective(node) && expand(node, path, site);
    if (replacement) return expandAll(replacement, path, site);
    if (!('children' in node)) return node;
    const children = expandAll(node.children, path, site);
    const isSame =
      children.length === node.children.length && children.every((child, at) => child === node.children[at]);
    return isSame ? node : ({ ...node, children } as RootContent & Parents);
  });
}

type Frontmatter = { astro?: { frontmatter?: Record<string, unknown> } };

/** Other Markdown plugins work out a page's route from its place in the docs folder, unless it has a slug. */
function stateSlug(data: Frontmatter, path: string, site: Site): void {
  const page = site.content.pages.find((page) => page.path === path);
  if (page && data.astro?.frontmatter) data.astro.frontmatter.slug = site.slugOf(page.name) || '/';
}

function satteriPlugin(site: Site): MdastPluginEntry {
  return {
    name: 'starlight-verdicts',
    before(root: Readonly<Root>, context: MdastVisitorContext) {
      const path = context.fileURL ? fileURLToPath(context.fileURL) : '';
      stateSlug(context.data as Frontmatter, path, site);
      if (!mayUseDirective(context.source)) return;
      context.setProperty(root, 'children', expandAll(root.children, path, site));
    },
  };
}

function remarkPlugin(site: Site) {
  return () => (root: Root, file: { path?: string; data: Frontmatter }) => {
    stateSlug(file.data, file.path ?? '', site);
    root.children = expandAll(root.children, file.path ?? '', site);
  };
}

/** Runs first, so that no other plugin sees prose that a claim withholds. */
export function addDirectives({ processor }: AstroConfig['markdown'], site: Site): void {
  const options = processor.options as { mdastPlugins?: unknown[]; remarkPlugins?: unknown[] };
  // Astro keeps rendered pages until its config changes, so the digest has to be part of the config.
  const { digest } = site;
  if (options.mdastPlugins) options.mdastPlugins.unshift({ ...satteriPlugin(site), digest });
  else if (options.remarkPlugins) options.remarkPlugins.unshift([remarkPlugin(site), { digest }]);
  else {
    throw new InputError({
      message: `directives cannot be expanded by the Markdown processor "${processor.name}"`,
      hint: 'Set `markdown.processor` to satteri() or unified().',
    });
  }
}
