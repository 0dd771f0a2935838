import type { Nodes, Root, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { markdownToMdast, mdxToMdast } from 'satteri';
import type { Directive } from '../types.ts';

const kinds = { textDirective: 'text', leafDirective: 'leaf', containerDirective: 'container' } as const;

export type DirectiveNode = Extract<RootContent, { type: keyof typeof kinds }>;

export const isDirective = (node: Nodes): node is DirectiveNode => node.type in kinds;

export function parse(source: string, isMdx = false): Root {
  return (isMdx ? mdxToMdast : markdownToMdast)(source, { features: { directive: true } }) as Root;
}

export function* walk(node: Nodes): Generator<Nodes> {
  yield node;
  if ('children' in node) for (const child of node.children) yield* walk(child);
}

/** A directive node's parts. `body` is a container's content without its label. */
export function readDirective(
  node: DirectiveNode,
  under?: number,
): { directive: Directive; body: RootContent[] } {
  const [first] = node.children;
  const isContainer = node.type === 'containerDirective';
  const hasLabel = first?.type === 'paragraph' && first.data?.directiveLabel === true;
  const attributes = Object.entries(node.attributes ?? {}).map(([key, value]) => [key, value ?? ''] as const);
  const label = isContainer ? (hasLabel ? toString(first) : '') : toString(node);
  return {
    directive: {
      kind: kinds[node.type],
      name: node.name,
      label,
      attributes: Object.fromEntries(attributes),
      under,
    },
    body: isContainer ? node.children.slice(Number(hasLabel)) : [],
  };
}
