import type { Nodes, RootContent } from 'mdast';

const isDefinition = (node: Nodes) => node.type === 'footnoteDefinition' || node.type === 'definition';

/** Footnotes and links have labels of their own. */
const keyOf = (node: Nodes & { identifier: string }) =>
  `${node.type.startsWith('footnote')} ${node.identifier.toLowerCase()}`;

/** The document without the footnotes and link definitions that nothing in it uses, such as those of withheld text. */
export function withoutUnusedDefinitions(nodes: RootContent[]): RootContent[] {
  const definitions = new Map<string, Nodes>();
  const used = new Set<string>();
  function read(node: Nodes): void {
    if (isDefinition(node)) return void definitions.set(keyOf(node), definitions.get(keyOf(node)) ?? node);
    if ('identifier' in node) used.add(keyOf(node));
    if ('children' in node) node.children.forEach(read);
  }
  nodes.forEach(read);
  // A footnote that is used may use others, and a set's loop takes in what is added during it.
  for (const key of used) {
    const definition = definitions.get(key);
    if (definition && 'children' in definition) definition.children.forEach(read);
  }
  const pruned = (siblings: RootContent[]): RootContent[] =>
    siblings
      .filter((node) => !isDefinition(node) || used.has(keyOf(node)))
      .map((node) =>
        'children' in node ? ({ ...node, children: pruned(node.children) } as RootContent) : node,
      );
  return pruned(nodes);
}
