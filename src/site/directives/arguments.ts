import { claimsById } from '../../judge/lookup.ts';
import { claimFor } from '../../judge/subjects.ts';
import type { ClaimReport, TargetReport } from '../../model/report.ts';
import { refersTo } from '../../model/target.ts';
import { InputError, suggest } from '../../util/problem.ts';
import { publishedTargets } from '../lookup.ts';
import type { Directive, ViewContext } from '../types.ts';

/** A directive, with the site that it is expanded for. */
export interface Call extends Directive {
  context: ViewContext;
}

export const colons = { text: ':', leaf: '::', container: ':::' };

export function refuse({ kind, name }: Directive, problem: string, hint?: string): never {
  throw new InputError({ message: `${colons[kind]}${name} ${problem}`, hint });
}

export function oneOf<Word extends string>(
  call: Call,
  what: string,
  word: string,
  valid: readonly Word[],
): Word {
  return (
    valid.find((each) => each === word) ??
    refuse(call, `names the unknown ${what} "${word}"`, suggest(word, valid))
  );
}

/** An attribute that is `true` unless it is given as `false`. */
export const flagOf = (call: Call, name: string): boolean =>
  oneOf(call, `value of \`${name}\``, call.attributes[name] ?? 'true', ['true', 'false']) === 'true';

export function claimOf(call: Call): ClaimReport {
  const id =
    call.attributes.id ||
    call.label ||
    refuse(call, 'names no claim', 'Add `{id=…}`, with no space before it.');
  const claims = claimsById(call.context.report);
  const hint = () =>
    suggest(id, [...claims.keys()]) ?? 'The project has no claims: add this one to claims.yaml.';
  const claim = claims.get(id) ?? refuse(call, `names the unknown claim "${id}"`, hint());
  const { subject } = call.attributes;
  if (subject === undefined) return claim;
  const { report } = call.context;
  oneOf(call, 'subject', subject, [...new Set(publishedTargets(report).map((each) => each.subject.id))]);
  return claimFor(report, claim, subject);
}

/** The targets that `target`, `subject` and `format` choose. Undefined when the directive has none of them. */
export function chosenTargets(call: Call): TargetReport[] | undefined {
  const { report } = call.context;
  const { target, subject, format } = call.attributes;
  if ((target ?? subject ?? format) === undefined) return undefined;
  let found =
    target === undefined ? publishedTargets(report) : report.targets.filter(({ id }) => refersTo(target, id));
  if (target !== undefined && found.length === 0) {
    oneOf(call, 'target', target, [...new Set(report.targets.flatMap(({ name, id }) => [name, id]))]);
  }
  if (subject !== undefined) {
    const valid = [...new Set(found.map((each) => each.subject.id))];
    const ids = subject.split(',').map((id) => oneOf(call, 'subject', id.trim(), valid));
    found = found.filter((each) => ids.includes(each.subject.id));
  }
  if (format !== undefined) {
    oneOf(call, 'format', format, [...new Set(found.map((each) => each.format))]);
    found = found.filter((each) => each.format === format);
  }
  return found;
}

/** The chosen targets, or else all except controls. */
export const targetsOf = (call: Call): TargetReport[] =>
  chosenTargets(call) ?? publishedTargets(call.context.report);

/** The same without earlier releases, unless only those were chosen. */
export function newestOf(call: Call): TargetReport[] {
  const targets = targetsOf(call);
  const newest = targets.filter(({ supersededBy }) => !supersededBy);
  return newest.length > 0 ? newest : targets;
}

/** The area that `group` names. With no list of scenarios an unknown one is allowed, since a bad run may lack it. */
export function areaOf(call: Call): string | undefined {
  const { group } = call.attributes;
  const targets = targetsOf(call);
  const isKnown = targets.every(
    ({ scenarioSet = 'open', run, incomplete }) => scenarioSet !== 'open' && run && !incomplete,
  );
  if (group === undefined || !isKnown) return group;
  return oneOf(call, 'group', group, [
    ...new Set(targets.flatMap(({ groups }) => groups.map(({ id }) => id))),
  ]);
}

export function oneTarget(call: Call): TargetReport {
  const targets = newestOf(call);
  const [only] = targets;
  if (only && targets.length === 1) return only;
  const ids = targets.slice(0, 8).map(({ id }) => id);
  return refuse(
    call,
    `needs one target, and ${targets.length} fit`,
    `Set \`target\` to one, such as ${ids.join(', ')}.`,
  );
}

export function pageNumber(call: Call): number {
  const { page = '1' } = call.attributes;
  // A user's copy of a built-in page may still say `$page`, which then means the first page.
  if (page === '$page') return 1;
  return /^[1-9]\d*$/.test(page)
    ? Number(page)
    : refuse(call, `has the page "${page}"`, 'Pages count from 1.');
}
