import type { Nodes } from 'mdast';
import { toString } from 'mdast-util-to-string';
import type { ViewContext } from '../types.ts';
import { expandDirective } from './expand.ts';
import { parse, readDirective, walk, type DirectiveNode } from './parse.ts';

/** The `:count` and `:verdict` directives in a description. */
export function directivesIn(description: string): DirectiveNode[] {
  if (!/:(?:count|verdict)[[{]/.test(description)) return [];
  const isOurs = (node: Nodes) =>
    node.type === 'textDirective' &&
    ['count', 'verdict'].includes(node.name) &&
    (node.children.length > 0 || Object.keys(node.attributes ?? {}).length > 0);
  return [...walk(parse(description))].filter(isOurs) as DirectiveNode[];
}

export function replaceDirectives(description: string, textOf: (node: DirectiveNode) => string): string {
  return directivesIn(description).reduceRight((text, node) => {
    const { start, end } = node.position ?? {};
    return text.slice(0, start?.offset) + textOf(node) + text.slice(end?.offset);
  }, description);
}

/** A description with the words of each directive in its place, since a meta tag holds only text. */
export const fillDescription = (description: string, context: ViewContext): string =>
  replaceDirectives(description, (node) =>
    toString(expandDirective(readDirective(node).directive, context)?.nodes),
  );
