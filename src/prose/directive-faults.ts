import type { Nodes } from 'mdast';
import { parseDocument } from 'yaml';
import { scenariosById } from '../judge/lookup.ts';
import { addressAt } from '../site/links.ts';
import { problemsIn, suggest, type Problem } from '../util/problem.ts';
import type { Report } from '../model/report.ts';
import { selectsTarget } from '../judge/releases.ts';
import { colons } from '../site/directives/arguments.ts';
import { directivesIn } from '../site/directives/description.ts';
import { expandDirective } from '../site/directives/expand.ts';
import { isDirective, readDirective, walk, type DirectiveNode } from '../site/directives/parse.ts';
import { inlineNames, meantDirective } from '../site/directives/usage.ts';

/** A directive that is not ours is published as text. That is a mistake if it is nearly ours. */
function misspelling(node: DirectiveNode, source: string): Problem | undefined {
  const { kind, name, label, attributes } = readDirective(node).directive;
  const typed = colons[kind] + name;
  const meant = meantDirective(node);
  if (meant)
    return {
      message: `${typed} is no directive, so it would be published as text`,
      hint: `Did you mean "${colons[kind]}${meant}"?`,
    };
  const start = node.position?.start.offset ?? 0;
  const startsWord = !/[^\s|(*_]/.test(source.charAt(start - 1));
  if (!inlineNames.includes(name) || label || Object.keys(attributes).length > 0 || !startsWord)
    return undefined;
  return {
    message: `${typed} names nothing, so it would be published as text`,
    hint: `Write \`${typed}[…]\` or \`${typed}{…}\`, with no space.`,
  };
}

/** Why a block that is meant to withhold its text would publish some of it. */
function leakIn(block: DirectiveNode, source: string): Problem | undefined {
  const textOf = ({ position }: Nodes) => source.slice(position?.start.offset, position?.end.offset).trim();
  const fenceOf = (node: Nodes) => /:+/.exec(textOf(node))?.[0] ?? '';
  const fence = fenceOf(block);
  const inner = walk(block).find(
    (node) => node !== block && node.type === 'containerDirective' && fenceOf(node).length >= fence.length,
  );
  if (inner) {
    return {
      message: `this claim block would end with the block on line ${inner.position?.start.line}, and publish what follows`,
      hint: `Open and close it with more colons: \`${fenceOf(inner)}:claim\`.`,
    };
  }
  if (new RegExp(String.raw`\n[\s>]*${fence}+$`).test(textOf(block))) return undefined;
  return {
    message: 'this claim block is not closed',
    hint: `End it with \`${fence}\` on a line of its own, indented as it is. A block around it needs more colons.`,
  };
}

/** A scenario that a page names and the run lacks. It is a typing mistake or a lost result, and both must be seen. */
function absentResult(node: DirectiveNode, report: Report): Problem | undefined {
  const { target: reference, subject, scenario } = readDirective(node).directive.attributes;
  const target = report.targets.find((each) =>
    selectsTarget({ target: reference, subject: subject?.split(',') }, each),
  );
  // The gate already reports a run that is missing or incomplete.
  if (scenario === undefined || !target?.run || target.incomplete || target.policy.reportOnly)
    return undefined;
  const scenarios = scenariosById(target);
  if (scenarios.has(scenario)) return undefined;
  return {
    message: `:verdict names "${scenario}", which is not in the run of ${target.id}`,
    hint: suggest(scenario, [...scenarios.keys()]),
  };
}

function wrongName(node: DirectiveNode, report: Report): Problem | undefined {
  try {
    expandDirective(readDirective(node).directive, { report, history: [], address: addressAt() });
  } catch (error) {
    return problemsIn(error)[0];
  }
  return node.name === 'verdict' ? absentResult(node, report) : undefined;
}

/** A page's description may hold `:count` and `:verdict` too. */
function descriptionFaults(root: Nodes, report: Report): (Problem & { line: number })[] {
  const matter = walk(root).find((node) => node.type === 'yaml');
  const description = matter && parseDocument(matter.value).get('description');
  return directivesIn(typeof description === 'string' ? description : '').flatMap((node) => {
    const fault = wrongName(node, report);
    return fault ? { ...fault, line: 1 } : [];
  });
}

/** Misspelt directives, claim blocks that would leak and, given a Report, directives that name what it lacks. */
export function directiveFaults(
  root: Nodes,
  source: string,
  report?: Report,
): (Problem & { line: number })[] {
  const inDescription = report ? descriptionFaults(root, report) : [];
  return inDescription.concat(
    [...walk(root)].filter(isDirective).flatMap((node) => {
      const fault =
        misspelling(node, source) ??
        (node.type === 'containerDirective' && node.name === 'claim' ? leakIn(node, source) : undefined) ??
        (report && wrongName(node, report));
      return fault ? { ...fault, line: node.position?.start.line ?? 1 } : [];
    }),
  );
}
