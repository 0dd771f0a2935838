import { claimsSchema, type Claim } from '../model/claims.ts';
import { suggest, throwIfAny } from '../util/problem.ts';
import { pathFrom } from '../util/paths.ts';
import { exceptProblems, knownIds, selectorProblems, type Catalog, type PathProblem } from './selectors.ts';
import { parseYamlFile } from '../util/yaml.ts';

function claimsUnder({ evidence = [] }: Claim): string[] {
  return evidence.flatMap((item) => ('claim' in item ? item.claim : []));
}

function cycleProblems(claims: Claim[]): PathProblem[] {
  const byId = new Map(claims.map((claim) => [claim.id, claim]));
  const done = new Set<Claim>();
  const problems: PathProblem[] = [];
  const visit = (claim: Claim | undefined, trail: Claim[]): void => {
    if (!claim || done.has(claim)) return;
    if (trail.includes(claim)) {
      const circle = [...trail.slice(trail.indexOf(claim)), claim].map(({ id }) => id).join(' → ');
      const message = `claims rest on each other in a cycle: ${circle}`;
      problems.push({
        path: [claims.indexOf(claim), 'evidence'],
        message,
        hint: 'Remove one of these links.',
      });
      return;
    }
    for (const id of claimsUnder(claim)) visit(byId.get(id), [...trail, claim]);
    done.add(claim);
  };
  for (const claim of claims) visit(claim, []);
  return problems;
}

function evidenceProblems(
  claim: Claim,
  index: number,
  positions: Map<string, number>,
  catalog: Catalog,
): PathProblem[] {
  const evidence = claim.evidence ?? [];
  const problems = evidence.flatMap((item, position) => {
    const path = [index, 'evidence', position];
    if (!('claim' in item)) return selectorProblems(item, catalog, path);
    if (positions.has(item.claim)) return [];
    return {
      path,
      message: `unknown claim "${item.claim}"`,
      hint: suggest(item.claim, [...positions.keys()]),
    };
  });
  if (!claim.except) return problems;
  const lists = evidence.flatMap((item) => ('claim' in item ? [] : [knownIds(catalog, item.target)]));
  return [...problems, ...exceptProblems(claim.except, lists, [index, 'except'])];
}

/** Reads `claims.yaml`. If `verdicts.yaml` has errors there is no catalog, and only the file's shape is checked. */
export function loadClaims(path: string, root: string, catalog: Catalog | undefined): Claim[] {
  const { value: claims, placeOf } = parseYamlFile(path, pathFrom(root, path), claimsSchema.default([]));
  const positions = new Map(claims.map(({ id }, index) => [id, index] as const).reverse());
  const problems = claims.flatMap((claim, index): PathProblem[] => {
    const first = positions.get(claim.id) ?? index;
    if (first === index) return catalog ? evidenceProblems(claim, index, positions, catalog) : [];
    return [
      { path: [index], message: `the id "${claim.id}" is already used on line ${placeOf([first]).line}` },
    ];
  });
  throwIfAny(
    [...problems, ...cycleProblems(claims)].map(({ path: at, ...rest }) => ({ ...placeOf(at), ...rest })),
  );
  return claims.map((claim, index) => ({ ...claim, place: placeOf([index]) }));
}
