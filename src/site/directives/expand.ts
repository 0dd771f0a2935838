import type { Heading, RootContent } from 'mdast';
import { claimNotice } from '../claims/inline.ts';
import { blocks, box, phrasing, type Block, type Blocks } from '../document/nodes.ts';
import type { Directive, ViewContext } from '../types.ts';
import { claimOf, colons, oneOf, refuse, type Call } from './arguments.ts';
import { blockDirectives } from './blocks.ts';
import { figure, verdict } from './inline.ts';

type Expansion = { nodes: RootContent[]; keepChildren?: boolean };

interface Definition {
  kind: Directive['kind'];
  attributes: string[];
  expand(call: Call): Expansion;
}

/** Views write headings as if under the page's title. The nodes may be shared, so they are copied. */
function deepened(nodes: Block[], levels: number): Block[] {
  return nodes.map((node) => {
    if (node.type === 'heading')
      return { ...node, depth: Math.min(6, node.depth + levels) as Heading['depth'] };
    return node.type === 'box' ? { ...node, children: deepened(node.children, levels) } : node;
  });
}

/**
 * These directives list results, which search.json already indexes. Pagefind must skip them, or it would add wrong
 * hits.
 */
const namingResults = new Set([
  'results',
  'suite-tally',
  'warnings',
  'gate',
  'gate-causes',
  'history',
  'latest-changes',
  'changes',
]);

function framed(content: Blocks, { name, under = 1 }: Call): RootContent[] {
  const nodes = blocks(content);
  // `not-content` turns off Starlight's styles for prose.
  return nodes.length > 0
    ? [
        box(
          { class: 'vd not-content', 'data-pagefind-ignore': namingResults.has(name) ? '' : undefined },
          deepened(nodes, under - 1),
        ),
      ]
    : [];
}

const definitions = new Map<string, Definition>([
  [
    'verdict',
    {
      kind: 'text',
      attributes: ['id', 'target', 'subject', 'group', 'scenario'],
      expand: (call) => ({ nodes: phrasing(verdict(call)) }),
    },
  ],
  [
    'count',
    {
      kind: 'text',
      attributes: ['target', 'subject', 'format', 'group', 'unit', 'scored'],
      expand: (call) => ({ nodes: phrasing(figure(call)) }),
    },
  ],
  [
    'claim',
    {
      kind: 'container',
      attributes: ['id', 'subject'],
      expand(call) {
        const claim = claimOf(call);
        return {
          nodes: framed(claimNotice(call.context, claim), call),
          keepChildren: claim.verdict === 'passed',
        };
      },
    },
  ],
  ...Object.entries(blockDirectives).map(([name, { attributes, view }]): [string, Definition] => [
    name,
    { kind: 'leaf', attributes, expand: (call) => ({ nodes: framed(view(call), call) }) },
  ]),
]);

export const directiveNames: string[] = [...definitions.keys()];

const forms = {
  text: 'within a sentence',
  leaf: 'on a line of its own',
  container: 'above its text, with `:::` below',
};

/** What takes a directive's place. Undefined for one that is not ours, such as the `:results` of `scenario:results`. */
export function expandDirective(directive: Directive, context: ViewContext): Expansion | undefined {
  const { kind, name, label, attributes } = directive;
  const definition = definitions.get(name);
  const keys = Object.keys(attributes);
  if (!definition) return undefined;
  if (kind === 'text' && !label && keys.length === 0) return undefined;
  const call = { ...directive, context };
  if (kind !== definition.kind) {
    refuse(
      call,
      'has the wrong number of colons',
      `Write \`${colons[definition.kind]}${name}\` ${forms[definition.kind]}.`,
    );
  }
  if (label && kind !== 'text' && !definition.attributes.includes('id'))
    refuse(call, `takes no label, and has "${label}"`, 'Use attributes, as in `{target=…}`.');
  if (keys.length > 0 && definition.attributes.length === 0)
    refuse(call, `takes no attribute, and has "${keys[0]}"`);
  for (const key of keys) oneOf(call, 'attribute', key, definition.attributes);
  return definition.expand(call);
}
