import { existsSync } from 'node:fs';
import { join } from 'node:path';
import isOlder from 'semver/functions/lt.js';
import { z } from 'zod';
import type { KnownScenario } from '../../model/facts.ts';
import type { Target } from '../../model/target.ts';
import { fits } from '../../util/pattern.ts';
import { parseYamlFile } from '../../util/yaml.ts';
import { localFolder } from './package.ts';
import { pinnedSets, type RequirementSets, type Role } from './pinned.ts';

// A scenario is in the first area whose pattern matches.
const groups: [RegExp, string][] = [
  [/^auth\/(?:iss-|metadata-issuer)/, 'Authorization: issuer'],
  [/^auth\/(?:scope-|offline-access)/, 'Authorization: scopes'],
  [/^auth\/(?:metadata-|resource-|authorization-server|2025-)/, 'Authorization: discovery'],
  [/^auth\/(?:basic-cimd|pre-registration|token-endpoint)/, 'Authorization: client identity'],
  [/^auth\//, 'Authorization: extensions'],
  [/^authorization-/, 'Authorization server'],
  [/^(?:(?:server-)?initialize|ping|server-stateless|request-metadata)$/, 'Lifecycle'],
  [/^input-required-|^sep-2322-/, 'Input requests'],
  [/^elicitation-/, 'Elicitation'],
  [/^tools[-_]|^json-schema-/, 'Tools'],
  [/^resources-|^sep-2164-/, 'Resources'],
  [/^prompts-/, 'Prompts'],
  [/^tasks-/, 'Tasks'],
  [/^sep-2640-/, 'Skills'],
  [/^(?:server-)?sse-|^http-|^dns-|^server-session-/, 'HTTP transport'],
  [/^(?:logging-|completion-|caching)/, 'Utilities'],
];

/** The area that a scenario is listed under. */
export function groupOf(scenario: string): string {
  return groups.find(([pattern]) => pattern.test(scenario))?.[1] ?? 'Other';
}

const names = z.array(z.string()).default([]);
const fileSchema = z.object({
  server: names,
  client: names,
  not_scored: z.array(z.object({ scenario: z.string(), leg: z.string() })).default([]),
});

function setsIn(folder: string, protocol: string): RequirementSets | undefined {
  const path = join(folder, 'requirements', `${protocol}.yaml`);
  if (!existsSync(path)) return undefined;
  const file = parseYamlFile(path, path, fileSchema).value;
  const setOf = (role: Role) => ({
    scored: file[role],
    unscored: file.not_scored.filter(({ leg }) => leg === role).map(({ scenario }) => scenario),
  });
  return { server: setOf('server'), client: setOf('client') };
}

/** The scenarios that the suite runs for a protocol version, if it has a set for it. `folder` names another build. */
export function requirementSet(
  role: string | undefined,
  protocol = '',
  folder?: string,
): KnownScenario[] | undefined {
  if (role !== 'server' && role !== 'client') return undefined;
  const set = (folder ? setsIn(folder, protocol) : pinnedSets[protocol])?.[role];
  return (
    set &&
    [...set.scored, ...set.unscored].map((id) => ({
      id,
      scored: !set.unscored.includes(id),
      group: groupOf(id),
    }))
  );
}

/** Every scenario of a role that some requirement set names. */
export function requiredNames(role: string | undefined): string[] {
  return Object.keys(pinnedSets)
    .flatMap((protocol) => requirementSet(role, protocol) ?? [])
    .map(({ id }) => id);
}

const firstWithSets = '0.2.0-alpha.11';

function targetSet(target: Target, root: string): KnownScenario[] | undefined {
  const version = target.suite?.version;
  if (version && isOlder(version, firstWithSets)) return undefined;
  // A requirement set never changes once it is published, so the pinned copy is right for other versions of the suite too.
  return requirementSet(target.role, target.protocol, localFolder(target, root));
}

/** What a target must report: its own list, or else the suite's requirement set for its protocol version. */
export function catalog(target: Target, root: string): KnownScenario[] | undefined {
  const set = targetSet(target, root);
  if (!target.scenarios) return set;
  const known = set ?? requirementSet(target.role, target.protocol) ?? [];
  const listed = target.scenarios.flatMap((pattern) => {
    const matches = known.filter(({ id }) => fits(pattern, id));
    if (matches.length > 0 || pattern.includes('*')) return matches;
    return { id: pattern, scored: true, group: groupOf(pattern) };
  });
  return [...new Map(listed.map((scenario) => [scenario.id, scenario])).values()];
}
