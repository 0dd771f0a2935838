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

/** A heading whose directives all had nothing to show goes too. */
function withoutEmptySections(nodes: RootContent[]): RootContent[] {
  return nodes.filter(
    (node, index) => node.type !== 'heading' || (nodes[index + 1]?.type ?? 'heading') !== 'heading',
  );
}

/** A built-in page. An attribute such as `target=$target` takes its value from `values`. */
export function fillTemplate(
  context: ViewContext,
  name: string,
  values: Record<string, string>,
): RootContent[] {
  let under = 1;
  const nodes = template(name).flatMap((node) => {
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
