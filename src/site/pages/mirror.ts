import { createRequire } from 'node:module';
import type { Root, RootContent } from 'mdast';
import { oneLine } from '../../util/printable.ts';
import { InputError, throwIfAny, type Problem } from '../../util/problem.ts';
import { withoutUnusedDefinitions } from '../directives/definitions.ts';
import { expandDirective } from '../directives/expand.ts';
import { isDirective, parse, readDirective, type DirectiveNode } from '../directives/parse.ts';
import { toMarkdown } from '../document/markdown.ts';
import { link, paragraph, phrasing } from '../document/nodes.ts';
import { pageHref } from '../links.ts';
import type { ViewContext } from '../types.ts';
import { asideNames, literalText, quoted, withoutComponent } from './components.ts';
import { toMirror } from './generated.ts';

interface Written {
  file: string;
  slug: string;
  mdx: boolean;
  /** Where a link leads, if the page's own links are rewritten. */
  resolve?(url: string): string;
}

export const isRelative = (url: string) => !/^(?:[a-z][a-z\d+.-]*:|[/#]|$)/i.test(url);

/** Turns a written page's tree into one of plain GFM, collecting what is wrong with its directives. */
class Mirror {
  readonly problems: Problem[] = [];
  readonly #source: string;
  readonly #page: Written;
  readonly #context: ViewContext;
  #under = 1;

  constructor(source: string, page: Written, context: ViewContext) {
    this.#source = source;
    this.#page = page;
    this.#context = context;
  }

  /** A mirror is not at its page's address, so a relative link would lead elsewhere. */
  #resolve = (written: string): string => {
    const url = this.#page.resolve?.(written) ?? written;
    if (!isRelative(url)) return url;
    const resolved = URL.parse(url, `http://site${pageHref(this.#context.address, this.#page.slug)}`);
    return resolved ? resolved.pathname + resolved.search + resolved.hash : url;
  };

  #directive(node: DirectiveNode, inTable: boolean): RootContent[] {
    const { directive, body } = readDirective(node, this.#under);
    const { start, end } = node.position ?? {};
    let expansion;
    try {
      expansion = expandDirective(directive, this.#context);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems)
        this.problems.push({ ...problem, file: this.#page.file, line: start?.line });
    }
    // Withheld text is read too, so that its mistakes show before the day that it is published.
    const children = this.all(body, inTable);
    if (expansion) {
      const value = toMarkdown(expansion.nodes, { resolve: toMirror(this.#context), inTable });
      const kept = 'keepChildren' in expansion && expansion.keepChildren ? children : [];
      return value ? [{ type: 'html', value }, ...kept] : kept;
    }
    if (directive.kind === 'container')
      return asideNames.has(node.name) ? [quoted(directive.label || node.name, children)] : children;
    const typed = this.#source.slice(start?.offset, end?.offset);
    return directive.kind === 'text' ? phrasing(typed) : [paragraph(typed)];
  }

  #one(node: RootContent, inTable: boolean): RootContent[] {
    if (isDirective(node)) return this.#directive(node, inTable);
    if (node.type === 'heading') this.#under = node.depth;
    const children =
      'children' in node ? this.all(node.children, inTable || node.type === 'table') : undefined;
    switch (node.type) {
      case 'yaml':
      case 'mdxjsEsm':
      case 'mdxFlowExpression':
        return [];
      case 'mdxTextExpression':
        return phrasing(literalText(node.value));
      case 'mdxJsxFlowElement':
      case 'mdxJsxTextElement':
        return withoutComponent(node, children ?? [], this.#resolve);
      case 'html':
        return /^<!--(?:(?!-->).)*-->$/s.test(node.value.trim()) ? [] : [node];
      case 'image':
        // Astro gives an image beside the page an address of its own, which only the page knows.
        return isRelative(node.url)
          ? [link(pageHref(this.#context.address, this.#page.slug), `Image: ${node.alt ?? ''}`)]
          : [node];
      case 'link':
      case 'definition':
        return [{ ...node, url: this.#resolve(node.url), ...(children && { children }) } as RootContent];
      default:
        return [children ? ({ ...node, children } as RootContent) : node];
    }
  }

  all(nodes: readonly RootContent[], inTable = false): RootContent[] {
    return nodes.flatMap((node) => this.#one(node, inTable));
  }
}

/** Authors may use all of Markdown, so their pages go through the general serializer. */
function serialize(root: Root): string {
  // Loaded on first use: many projects write no page.
  const require = createRequire(import.meta.url);
  const { remark } = require('remark') as typeof import('remark');
  const { default: gfm } = require('remark-gfm') as typeof import('remark-gfm');
  return remark()
    .use(gfm, { tablePipeAlign: false })
    .data('settings', { bullet: '-', rule: '-' })
    .stringify(root)
    .trim();
}

/** A written page's body as plain GFM. Throws an InputError that lists each of its bad directives. */
export function mirrorOf(source: string, page: Written, context: ViewContext): string {
  let root: Root;
  try {
    root = parse(source, page.mdx);
  } catch (error) {
    throw new InputError({
      file: page.file,
      message: `is not valid MDX: ${oneLine((error as Error).message)}`,
    });
  }
  const mirror = new Mirror(source, page, context);
  const children = mirror.all(root.children);
  throwIfAny(mirror.problems);
  return serialize({ type: 'root', children: withoutUnusedDefinitions(children) });
}
