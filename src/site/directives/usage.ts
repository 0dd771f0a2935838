import { distance } from 'fastest-levenshtein';
import { directiveNames } from './expand.ts';
import { isDirective, parse, readDirective, walk, type DirectiveNode } from './parse.ts';

export const inlineNames = ['verdict', 'count'];

const lettersOf = (word: string) => [...word].sort().join('');

/**
 * The directive that this name is probably a typo of. It must be close, since other plugins have names such as
 * `::date`.
 */
function nearestName(typed: string, names: string[]): string | undefined {
  const name = typed.toLowerCase();
  const isNear = (own: string) =>
    lettersOf(own) === lettersOf(name) ||
    (distance(own, name) <= (own.length > 6 ? 2 : 1) && (own.length > 4 || own[0] === name[0]));
  return names.filter(isNear).sort((a, b) => distance(a, name) - distance(b, name))[0];
}

/** The directive that a misspelt one was meant to be. */
export function meantDirective(node: DirectiveNode): string | undefined {
  const { kind, name, label, attributes } = readDirective(node).directive;
  // Prose such as `scenario:result` is parsed as a directive too.
  const isBare = kind === 'text' && !label && Object.keys(attributes).length === 0;
  return isBare || directiveNames.includes(name)
    ? undefined
    : nearestName(name, kind === 'text' ? inlineNames : directiveNames);
}

/** A cheap test, so that most pages need not be parsed. */
export const likeDirective = new RegExp(
  `::(?:${directiveNames.join('|')})(?![\\w-])|:(?:${directiveNames.join('|')})[[{]`,
);

/** Whether a page has one of our directives, even misspelt, other than in code. */
export function usesDirective({ source }: { source: string }): boolean {
  const names = [...source.matchAll(/::([\w-]+)|:([\w-]+)[[{]/g)].map(
    ([, block, inline]) => block ?? inline ?? '',
  );
  if (!names.some((name) => nearestName(name, directiveNames))) return false;
  // MDX is parsed as Markdown, which cannot fail. Component tags are removed first, or their content would count as HTML.
  const root = parse(source.replace(/^[ \t]+|<\/?[A-Za-z][^<>]*>/gm, ''));
  return walk(root).some(
    (node) => isDirective(node) && (directiveNames.includes(node.name) || meantDirective(node)),
  );
}
