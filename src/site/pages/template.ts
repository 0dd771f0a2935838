import { readFileSync } from 'node:fs';
import type { RootContent } from 'mdast';
import { expandDirective } from '../directives/expand.ts';
import { isDirective, parse, readDirective } from '../directives/parse.ts';
import type { ViewContext } from '../types.ts';

const templates = new Map<string, RootContent[]>();

function template(name: string): RootContent[] {
  const nodes =
    templates.get(name) ??
    parse(readFileSync(new URL(`../assets/pages/${name}.md`, import.meta.url), 'utf8')).children;
  templates.set(name, nodes);
  return nodes;
}

/** Removes each heading whose directives printed nothing. */
function withoutEmptySections(nodes: RootContent[]): RootContent[] {
  return nodes.filter(
    (node, index) => node.type !== 'heading' || (nodes[index + 1]?.type ?? 'heading') !== 'heading',
  );
}

/** Later pages of a list keep that list, its heading, and the directives that are needed to read it. */
function continuation(nodes: RootContent[]): RootContent[] {
  const isList = (node?: RootContent) => node && isDirective(node) && node.attributes?.page;
  const isContext = (node: RootContent) => isDirective(node) && ['summary', 'legend'].includes(node.name);
  return nodes.filter(
    (node, index) => isList(node) || isContext(node) || (node.type === 'heading' && isList(nodes[index + 1])),
  );
}

/** A built-in page, with `$target` and `$page` in its directives filled in. */
export function fillTemplate(
  context: ViewContext,
  name: string,
  target: string | undefined,
  page: number,
): RootContent[] {
  const values: Record<string, string | undefined> = { target, page: String(page) };
  let under = 1;
  const nodes = (page > 1 ? continuation(template(name)) : template(name)).flatMap((node) => {
    if (node.type === 'heading') under = node.depth;
    if (!isDirective(node)) return node.type === 'heading' ? { ...node } : node;
    const { directive } = readDirective(node, under);
    for (const [key, value] of Object.entries(directive.attributes)) {
      if (value.startsWith('$')) directive.attributes[key] = values[value.slice(1)] ?? '';
    }
    return expandDirective(directive, context)?.nodes ?? [];
  });
  return withoutEmptySections(nodes);
}
