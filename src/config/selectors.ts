import type { Selector } from '../model/claims.ts';
import type { Path } from '../util/issues.ts';
import { idIndex } from '../util/id-index.ts';
import { suggest, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { targetsNamed, unknownTarget } from './targets.ts';

export type Catalog = Pick<Project, 'targets' | 'known'>;

/** A problem at a path within a file's value. */
export type PathProblem = Problem & { path: Path };

/** The problem with a `target` in a claim or baseline entry, if it is unknown or a control. */
export function referenceProblem({ targets }: Catalog, reference: string): Problem | undefined {
  const [target] = targetsNamed(targets, reference);
  if (!target) return unknownTarget(targets, reference);
  if (!target.control) return undefined;
  return {
    message: `"${reference}" is a control, which says nothing about the subject`,
    hint: `Name "${target.control}".`,
  };
}

interface KnownIds {
  ids: Set<string>;
  fitting(pattern: string): unknown[];
}

/** Cached, since thousands of selectors may name the same targets. */
const idCache = new WeakMap<Catalog['known'], Map<string | undefined, KnownIds>>();

/** The scenarios of the targets that a reference names. Undefined if any of them has no list. */
export function knownIds({ targets, known }: Catalog, reference: string | undefined): KnownIds | undefined {
  const named = reference === undefined ? targets : targetsNamed(targets, reference);
  if (named.length === 0 || !named.every(({ id }) => known.has(id))) return undefined;
  const cache = idCache.get(known) ?? new Map<string | undefined, KnownIds>();
  if (!cache.has(reference)) {
    const scenarios = [...new Set(named.map(({ id }) => known.get(id) ?? []))].flat();
    cache.set(reference, { ids: new Set(scenarios.map(({ id }) => id)), fitting: idIndex(scenarios) });
    idCache.set(known, cache);
  }
  return cache.get(reference);
}

/** `lists` holds the scenarios that the exceptions may name, as `scenario` or `scenario:check`. */
export function exceptProblems(
  except: string[] = [],
  lists: (KnownIds | undefined)[],
  path: Path,
): PathProblem[] {
  if (lists.includes(undefined)) return [];
  const isKnown = (name: string) =>
    [...name.matchAll(/:|$/g)].some(({ index }) => lists.some((list) => list?.ids.has(name.slice(0, index))));
  return except
    .filter((name) => !isKnown(name))
    .map((name) => ({
      path,
      message: `"${name}" in \`except\` names no scenario`,
      hint: suggest(
        name,
        lists.flatMap((list) => [...(list?.ids ?? [])]),
      ),
    }));
}

export function selectorProblems(selector: Selector, catalog: Catalog, path: Path): PathProblem[] {
  const problem = selector.target !== undefined && referenceProblem(catalog, selector.target);
  if (problem) return [{ path: [...path, 'target'], ...problem }];
  const subjects = [...new Set(catalog.targets.map(({ subject }) => subject))];
  const unknown = selector.subject?.find((id) => !subjects.includes(id));
  if (unknown)
    return [
      {
        path: [...path, 'subject'],
        message: `unknown subject "${unknown}"`,
        hint: suggest(unknown, subjects),
      },
    ];
  const list = knownIds(catalog, selector.target);
  if (!list) return [];
  const unmatched = (selector.scenarios ?? []).flatMap((pattern, index) =>
    list.fitting(pattern).length > 0
      ? []
      : {
          path: [...path, 'scenarios', index],
          message: `"${pattern}" matches no scenario of ${selector.target ? `target "${selector.target}"` : 'any target'}`,
          hint: suggest(pattern, [...list.ids]),
        },
  );
  return [...unmatched, ...exceptProblems(selector.except, [list], [...path, 'except'])];
}
