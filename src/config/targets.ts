import type { Project } from '../model/project.ts';
import { loadFormat } from '../suites/index.ts';
import type { Config } from '../model/config.ts';
import type { KnownScenario } from '../model/facts.ts';
import { collecting, suggest, throwIfAny, type Problem } from '../util/problem.ts';
import { expandTarget, listedScenarios, refersTo, type Target } from '../model/target.ts';
import type { YamlFile } from '../util/yaml.ts';
import { readSuiteList } from './suite-list.ts';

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

export async function resolveTargets(config: Config): Promise<Target[]> {
  const expanded = Object.entries(config.targets).map(async ([name, settings]) =>
    expandTarget(name, settings, await loadFormat(settings.format)),
  );
  return (await Promise.all(expanded)).flat().map((target) => {
    // A control tests another build, which the project's own sources and age limit say nothing about.
    if (target.control) return target;
    if (target.imports) return { ...target, maxAge: target.maxAge ?? config.maxAge };
    const sources = target.sources ?? config.subjects[target.subject]?.sources ?? config.sources;
    return { ...target, sources, maxAge: target.maxAge ?? config.maxAge };
  });
}

export async function knownScenarios(target: Target, root: string): Promise<KnownScenario[] | undefined> {
  if (target.suite?.scenarios) return readSuiteList(root, target.suite.scenarios);
  const format = await loadFormat(target.format);
  if (format.catalog) return format.catalog(target, root);
  return listedScenarios(target)?.map((id) => ({ id, scored: true }));
}

function controlProblem(target: Target, targets: Target[]): Problem | undefined {
  if (!target.control) return undefined;
  const [other] = targetsNamed(targets, target.control);
  if (!other) return unknownTarget(targets, target.control);
  if (other.control)
    return { message: `"${target.control}" is a control itself`, hint: 'Name the real target.' };
  if (other.format === target.format) return undefined;
  return { message: `a control runs the same suite, but "${other.name}" has the format ${other.format}` };
}

/** Checks what the schema cannot, and returns the known scenarios of each valid target. */
export async function checkTargets(
  file: YamlFile<Config>,
  targets: Target[],
  root: string,
  problems: Problem[],
): Promise<Map<string, KnownScenario[]>> {
  const known = new Map<string, KnownScenario[]>();
  // Each file is read once, since a hundred targets may name it.
  const lists = new Map<string | undefined, KnownScenario[] | undefined>();
  for (const target of targets) {
    const placeOf = (...keys: string[]) => file.placeOf(['targets', target.name, ...keys]);
    const format = await loadFormat(target.format);
    const found = format.validate?.(target) ?? [];
    const control = controlProblem(target, targets);
    if (control) found.push({ key: 'control', ...control });
    const list = target.suite?.scenarios;
    if (list && (target.scenarios ?? format.catalog)) {
      const other = target.scenarios ? '`scenarios`' : `the list that the format ${target.format} has`;
      found.push({
        key: 'suite',
        message: `\`suite.scenarios\` cannot be combined with ${other}`,
        hint: 'Remove it.',
      });
    }
    for (const { key, message, hint } of found) {
      problems.push({ ...placeOf(key), message: `target "${target.name}": ${message}`, hint });
    }
    if (found.length > 0) continue;
    const unplaced: Problem[] = [];
    const scenarios = lists.get(list) ?? (await collecting(unplaced, () => knownScenarios(target, root)));
    if (list) lists.set(list, scenarios);
    for (const problem of unplaced) problems.push(problem.file ? problem : { ...problem, ...placeOf() });
    if (scenarios) known.set(target.id, scenarios);
  }
  return known;
}
