import { baselineSchema, entryKey, type BaselineEntry } from '../model/baseline.ts';
import { throwIfAny } from '../util/problem.ts';
import { pathFrom } from '../util/paths.ts';
import { referenceProblem, selectorProblems, type Catalog, type PathProblem } from './selectors.ts';
import { parseYamlFile } from '../util/yaml.ts';

/** Reads `baseline.yaml`. If `verdicts.yaml` has errors there is no catalog, and only the file's shape is checked. */
export function loadBaseline(path: string, root: string, catalog: Catalog | undefined): BaselineEntry[] {
  const { value: entries, placeOf } = parseYamlFile(path, pathFrom(root, path), baselineSchema.default([]));
  const firstUse = new Map<string, number>();
  const problems = entries.flatMap((entry, index): PathProblem[] => {
    const first = firstUse.get(entryKey(entry));
    if (first !== undefined) {
      const message = `this result already has an entry, on line ${placeOf([first]).line}`;
      return [{ path: [index], message, hint: 'Keep one of the two.' }];
    }
    firstUse.set(entryKey(entry), index);
    if (!catalog) return [];
    const target = referenceProblem(catalog, entry.target);
    const guards = (entry.guard ?? []).flatMap((guard, at) =>
      selectorProblems(guard, catalog, [index, 'guard', at]),
    );
    return target ? [{ path: [index, 'target'], ...target }, ...guards] : guards;
  });
  throwIfAny(problems.map(({ path: at, ...rest }) => ({ ...placeOf(at), ...rest })));
  return entries.map((entry, index) => ({ ...entry, place: placeOf([index]) }));
}
