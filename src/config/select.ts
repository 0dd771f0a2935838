import { suggest, throwIfAny, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { refersTo, type Target } from '../model/target.ts';

export function targetsNamed(targets: Target[], reference: string): Target[] {
  return targets.filter(({ id }) => refersTo(reference, id));
}

export function unknownTarget(targets: Target[], reference: string): Problem {
  const valid = new Set(targets.flatMap(({ name, id }) => [name, id]));
  return { message: `unknown target "${reference}"`, hint: suggest(reference, [...valid]) };
}

/** The targets that the references name, in the project's order. All of them for no references. */
export function selectTargets({ targets }: Pick<Project, 'targets'>, references: string[]): Target[] {
  const unknown = references.filter((reference) => targetsNamed(targets, reference).length === 0);
  throwIfAny(unknown.map((reference) => unknownTarget(targets, reference)));
  if (references.length === 0) return targets;
  return targets.filter(({ id }) => references.some((reference) => refersTo(reference, id)));
}
