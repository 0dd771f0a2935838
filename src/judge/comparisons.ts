import type { KnownScenario, ScenarioFinding } from '../model/facts.ts';
import { compareReleases } from '../model/release.ts';
import type { Comparison } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { whyIncomplete } from './incomplete.ts';
import type { TargetInput } from './target.ts';

type Listed = Omit<KnownScenario, 'scored'> & Partial<Pick<ScenarioFinding, 'scored' | 'checks'>>;

const hasPass = ({ checks }: ScenarioFinding) => checks.some(({ outcome }) => outcome === 'success');

/**
 * The scenarios that a target lists or reports, without rows such as "(run)". A runner that crashes often reports the
 * crash as a failed test, so an incomplete run contributes only its passes.
 */
function ownScenarios({ target, known, current }: TargetInput): Listed[] {
  const listed = known ?? current?.run.expected ?? [];
  const parts = current ? [...(current.shards ?? []), ...(current.alongside ?? []), current] : [];
  const reported = parts.map((part) => {
    const findings = whyIncomplete(part, target) ? part.findings.filter(hasPass) : part.findings;
    return findings.filter(({ id }) => !/^\(.*\)$/.test(id));
  });
  return ([] as Listed[]).concat(listed, ...reported);
}

const countOf = (inputs: TargetInput[], part: (input: TargetInput) => unknown) =>
  new Set(inputs.map(part)).size;

/**
 * Whether a target has a subject of its own. If not, like `unit` beside `e2e`, it is one more suite of the project.
 */
export const namesSubject = ({ target, subject }: TargetInput): boolean =>
  Boolean(subject ?? target.release ?? target.imports ?? target.subject !== target.name);

/**
 * Groups targets by the name of their suite. An import joins the suite that its site names. While that site is down,
 * it joins the project's suite if there is only one.
 */
function namedSuites(inputs: TargetInput[]): { name: string; members: TargetInput[] }[] {
  const names = [...new Set(inputs.flatMap(({ target }) => target.suite?.name ?? []))];
  const nameOf = ({ target, current }: TargetInput) => {
    if (target.suite?.name || !target.imports) return target.suite?.name;
    if (current?.findings.length) return names.find((name) => name === current.run.suite?.name);
    return names.length === 1 ? names[0] : undefined;
  };
  const named = inputs.filter((input) => !input.target.control && nameOf(input) !== undefined);
  return [...Map.groupBy(named, (input) => JSON.stringify([nameOf(input), settingOf(input)])).values()].map(
    (members) => ({ name: members.map(nameOf)[0] ?? '', members }),
  );
}

function settingOf({ target, current }: TargetInput) {
  const theirs = current?.run.imported && current.run;
  return { role: target.role ?? theirs?.role, protocol: target.protocol ?? theirs?.protocol };
}

/** The exact names that runners give the row of a failed set-up or clean-up step. Any other name may be a real test's. */
const hookNames = [
  /(?:^| )"(?:before|after) (?:all|each)" hook(?:$|: | (?:for|in) ")/, // Mocha, which may put the suite's title first
  /^(?:setUp|tearDown)(?:Class|Module)(?: \([\w.]+\))?$/, // unittest
  /^(?:initializationError|executionError|classMethod)$/, // JUnit and Gradle
  /^TestMain$/, // Go
  /^Test suite failed to run$/, // Jest
  /^\((?:suite|plan|run)\)$/, // Verdicts' own rows
];

const isHookName = (name = '') => hookNames.some((pattern) => pattern.test(name));

/**
 * The ids of rows that report a failed hook, which are about one subject's run and no scenario of the suite. Such a
 * row is named for a hook, and only ever fails.
 */
function failedHooks(ids: string[], lists: Listed[][]): Set<string> {
  const hooks = new Set(ids.filter((id) => isHookName(id.split(' > ').at(-1))));
  for (const list of hooks.size > 0 ? lists : []) {
    for (const { id, checks } of list) {
      if (hooks.has(id) && !checks?.every(({ outcome }) => outcome === 'failure')) hooks.delete(id);
    }
  }
  return hooks;
}

/** In the order of the longest list, which is the nearest to the specification's. */
function union(lists: Listed[][]): KnownScenario[] {
  const found = new Map<string, KnownScenario>();
  for (const list of lists.toSorted((a, b) => b.length - a.length)) {
    for (const { id, scored = true, title, group, url, groupUrl } of list) {
      if (!found.has(id)) found.set(id, { id, scored, title, group, url, groupUrl });
    }
  }
  for (const id of failedHooks([...found.keys()], lists)) found.delete(id);
  return [...found.values()];
}

/**
 * Makes all subjects and releases on one named suite report the same scenarios, so that none looks better by
 * reporting fewer. A run need not report a scenario that only an older version of the suite has.
 */
export function shareScenarioLists(inputs: TargetInput[]): TargetInput[] {
  const shared = new Map<TargetInput, TargetInput['shared']>();
  for (const { members } of namedSuites(inputs)) {
    if (countOf(members, ({ target }) => `${target.subject}@${target.release}`) < 2) continue;
    const file = members.find(({ target }) => target.suite?.scenarios)?.known;
    const byVersion = Map.groupBy(members, ({ current }) => current?.run.suite?.version);
    for (const [version, sameVersion] of byVersion) {
      const lists = [...byVersion]
        .filter(([other]) => !version || !other || compareReleases(other, version) >= 0)
        .flatMap(([, each]) => each.map(ownScenarios));
      const list = { scenarios: file ?? union(lists), isFromFile: file !== undefined };
      for (const input of sameVersion) if (!input.target.suite?.scenarios) shared.set(input, list);
    }
  }
  return inputs.map((input) => (shared.has(input) ? { ...input, shared: shared.get(input) } : input));
}

/** Targets that name no suite are compared if they have most of their scenarios in common. */
function unnamedSuites(inputs: TargetInput[]): TargetInput[][] {
  const sets: { ids: Set<string>; members: TargetInput[] }[] = [];
  const isAlike = (a: TargetInput, b: TargetInput) => {
    const isImport = a.target.imports ?? b.target.imports;
    // An import whose site is down has no known role or protocol, so it matches any.
    if (a.target.imports && ownScenarios(a).length === 0) return true;
    const isSameSetting = JSON.stringify(settingOf(a)) === JSON.stringify(settingOf(b));
    return isSameSetting && (isImport || a.target.format === b.target.format);
  };
  const lists = inputs.map((input) => ({ input, ids: new Set(ownScenarios(input).map(({ id }) => id)) }));
  for (const { input, ids } of lists.toSorted((a, b) => b.ids.size - a.ids.size)) {
    const alike = sets.filter(({ members: [first] }) => first && isAlike(input, first));
    // A target that crashed has no scenarios to match by, so it joins the first comparison in its setting.
    const set =
      ids.size === 0
        ? alike.find(({ members }) => members.length > 1 || namesSubject(input))
        : alike.find((each) => ids.intersection(each.ids).size * 2 > ids.size);
    if (set) set.members.push(input);
    else if (ids.size > 0) sets.push({ ids, members: [input] });
  }
  return sets.map(({ members }) => inputs.filter((input) => members.includes(input)));
}

function comparison(name: string | undefined, members: TargetInput[]): Comparison[] {
  const [first] = members;
  if (!first || countOf(members, ({ target }) => target.subject) < 2) return [];
  const { role, protocol } = settingOf(first);
  const kind = role
    ? `Subjects in the ${role} role`
    : `Subjects with the scenarios of ${first.target.title ?? first.target.name}`;
  const ran = members.filter(({ current }) => current?.findings.length);
  const versions = countOf(ran, ({ current }) => suiteRevision(current?.run.suite));
  return [
    {
      title: [name ?? kind, name && role, protocol].filter(Boolean).join(', '),
      targets: members.map(({ target }) => target.id),
      suiteVersionsDiffer: versions > 1 || undefined,
    },
  ];
}

/** The sets of targets that put different subjects through one suite in one setting. */
export function judgeComparisons(inputs: TargetInput[]): Comparison[] {
  const suites = namedSuites(inputs);
  const named = suites.flatMap(({ name, members }) => comparison(name, members));
  const placed = new Set(named.flatMap(({ targets }) => targets));
  const rest = inputs.filter(({ target }) => !target.control && !placed.has(target.id));
  if (countOf(rest, ({ target }) => target.subject) < 2) return named;
  return named.concat(unnamedSuites(rest).flatMap((members) => comparison(undefined, members)));
}
