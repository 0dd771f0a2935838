import isOlder from 'semver/functions/lt.js';
import type { KnownScenario } from '../../model/facts.ts';
import { fits } from '../../util/pattern.ts';
import type { Target } from '../../model/target.ts';
import { groupOf } from './groups.ts';
import { requirementSet } from './requirements.ts';
import { localFolder } from './suite.ts';

const firstWithSets = '0.2.0-alpha.11';

function setOf(target: Target, root: string): KnownScenario[] | undefined {
  const version = target.suite?.version;
  if (version && isOlder(version, firstWithSets)) return undefined;
  // Requirement sets are frozen, so the pinned copy speaks for a version that is not installed.
  return requirementSet(target.role, target.protocol, localFolder(target, root));
}

/** What a target must report: its own list, or else the suite's requirement set for its protocol version. */
export function catalog(target: Target, root: string): KnownScenario[] | undefined {
  const set = setOf(target, root);
  if (!target.scenarios) return set;
  const known = set ?? requirementSet(target.role, target.protocol) ?? [];
  const listed = target.scenarios.flatMap((pattern) => {
    const matches = known.filter(({ id }) => fits(pattern, id));
    if (matches.length > 0 || pattern.includes('*')) return matches;
    return { id: pattern, scored: true, group: groupOf(pattern) };
  });
  return [...new Map(listed.map((scenario) => [scenario.id, scenario])).values()];
}
