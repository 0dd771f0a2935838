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

/** Thousands of selectors may ask for the same ids. */
const idCache = new WeakMap<Catalog['known'], Map<string | undefined, Set<string> | undefined>>();

/** The ids of all scenarios of the targets that a reference names, or undefined unless each has a list. */
export function knownIds(
  { targets, known }: Catalog,
  reference: string | undefined,
): Set<string> | undefined {
  const cache = idCache.get(known) ?? new Map<string | undefined, Set<string> | undefined>();
  idCache.set(known, cache);
  if (!cache.has(reference)) {
    const lists = (reference === undefined ? targets : targetsNamed(targets, reference)).map(({ id }) =>
      known.get(id),
    );
    const isListed = lists.length > 0 && !lists.includes(undefined);
    cache.set(
      reference,
      isListed ? new Set(lists.flatMap((list = []) => list.map(({ id }) => id))) : undefined,
    );
  }
  return cache.get(reference);
}

/** `lists` holds the scenarios that the exceptions may name, as `scenario` or `scenario:check`. */
export function exceptProblems(
  except: string[] = [],
  lists: (Set<string> | undefined)[],
  path: Path,
): PathProblem[] {
  if (lists.includes(undefined)) return [];
  const isKnown = (name: string) =>
    [...name.matchAll(/:|$/g)].some(({ index }) => lists.some((ids) => ids?.has(name.slice(0, index))));
  return except
    .filter((name) => !isKnown(name))
    .map((name) => ({
      path,
      message: `"${name}" in \`except\` names no scenario`,
      hint: suggest(
        name,
        lists.flatMap((ids) => [...(ids ?? [])]),
      ),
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
    ids.has(pattern) || ids.values().some((id) => fits(pattern, id))
      ? []
      : {
          path: [...path, 'scenarios', index],
          message: `"${pattern}" matches no scenario of ${selector.target ? `target "${selector.target}"` : 'any target'}`,
          hint: suggest(pattern, [...ids]),
        },
  );
  return [...unmatched, ...exceptProblems(selector.except, [ids], [...path, 'except'])];
}
