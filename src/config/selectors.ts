import type { Selector } from '../model/claims.ts';
import type { Path } from '../util/issues.ts';
import { fits } from '../util/pattern.ts';
import { suggest, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { targetsNamed, unknownTarget } from './select.ts';

export type Catalog = Pick<Project, 'targets' | 'known'>;

/** A problem at a path within a file's value. */
export type PathProblem = Problem & { path: Path };

/** Why a reference cannot name a target that holds evidence, if it cannot. */
export function referenceProblem({ targets }: Catalog, reference: string): Problem | undefined {
  const [target] = targetsNamed(targets, reference);
  if (!target) return unknownTarget(targets, reference);
  if (!target.control) return undefined;
  return {
    message: `"${reference}" is a control, which says nothing about the subject`,
    hint: `Name "${target.control}".`,
  };
}

/** The ids of all scenarios of the targets that a reference names, or undefined unless each has a list. */
export function knownIds({ targets, known }: Catalog, reference: string | undefined): string[] | undefined {
  const lists = (reference === undefined ? targets : targetsNamed(targets, reference)).map(({ id }) =>
    known.get(id),
  );
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  return [...new Set(lists.flatMap((list = []) => list.map(({ id }) => id)))];
}

export function exceptProblems(except: string[] = [], ids: string[] | undefined, path: Path): PathProblem[] {
  if (!ids) return [];
  return except
    .filter((name) => !ids.some((id) => name === id || name.startsWith(`${id}:`)))
    .map((name) => ({
      path,
      message: `"${name}" in \`except\` names no scenario`,
      hint: suggest(name, ids),
    }));
}

export function selectorProblems(selector: Selector, catalog: Catalog, path: Path): PathProblem[] {
  const problem = selector.target !== undefined && referenceProblem(catalog, selector.target);
  if (problem) return [{ path: [...path, 'target'], ...problem }];
  const subjects = [...new Set(catalog.targets.map(({ subject }) => subject))];
  const stranger = selector.subject?.find((id) => !subjects.includes(id));
  if (stranger)
    return [
      {
        path: [...path, 'subject'],
        message: `unknown subject "${stranger}"`,
        hint: suggest(stranger, subjects),
      },
    ];
  const ids = knownIds(catalog, selector.target);
  if (!ids) return [];
  const unmatched = (selector.scenarios ?? []).flatMap((pattern, index) =>
    ids.some((id) => fits(pattern, id))
      ? []
      : {
          path: [...path, 'scenarios', index],
          message: `"${pattern}" matches no scenario of ${selector.target ? `target "${selector.target}"` : 'any target'}`,
          hint: suggest(pattern, ids),
        },
  );
  return [...unmatched, ...exceptProblems(selector.except, ids, [...path, 'except'])];
}
