import { directiveNames } from './expand.ts';
import { isDirective, parse, walk } from './parse.ts';

/** A quick look, to spare most pages a parse. */
export const likeDirective = new RegExp(
  `::(?:${directiveNames.join('|')})(?![\\w-])|:(?:${directiveNames.join('|')})[[{]`,
);

/** Whether a page has one of our directives, other than in code. */
export function usesDirective({ source }: { source: string }): boolean {
  if (!likeDirective.test(source)) return false;
  // Read as Markdown, MDX cannot fail to parse. Its components are blanked, or they would hide what they hold.
  const root = parse(source.replace(/^[ \t]+|<\/?[A-Za-z][^<>]*>/gm, ''));
  return walk(root).some((node) => isDirective(node) && directiveNames.includes(node.name));
}
