// `facts.json` has one scenario a line, which is compact and still gives git a useful diff.
import { z } from 'zod';
import { factsSchema, scenarioFactSchema, type Facts, type ScenarioFact } from '../model/facts.ts';
import { batches } from '../util/batches.ts';
import { describeIssues } from '../util/issues.ts';
import { getOrAdd } from '../util/memo.ts';

/** Facts that do not have the stored shape. */
export class UnsoundFacts extends Error {
  override name = 'UnsoundFacts';
}

function checked(facts: unknown): Facts {
  const { error } = factsSchema.safeParse(facts);
  if (error) throw new UnsoundFacts(describeIssues(error, facts)[0]?.message);
  return facts as Facts;
}

let quickSchema: ReturnType<typeof z.compile<typeof scenarioFactSchema>> | undefined;

function checkedScenario(scenario: unknown): ScenarioFact {
  quickSchema ??= z.compile(scenarioFactSchema);
  if (!quickSchema.validate(scenario)) checked({ scenarios: [scenario] });
  return scenario as ScenarioFact;
}

const head = '{"scenarios":[\n';

export function encodeFacts({ scenarios, ...others }: Facts): Buffer {
  checked({ scenarios: [], ...others });
  const lines = batches(scenarios).map((some, index) =>
    Buffer.from(
      (index > 0 ? ',\n' : '') + some.map((each) => JSON.stringify(checkedScenario(each))).join(',\n'),
    ),
  );
  const rest = Object.entries(others).flatMap(([key, value]) =>
    value === undefined ? [] : `,\n"${key}":${JSON.stringify(value)}`,
  );
  return Buffer.concat([Buffer.from(head), ...lines, Buffer.from(`\n]${rest.join('')}}\n`)]);
}

const idStart = '{"id":';

/** Where the id that starts a line ends, if that is plain to see. */
function idEnd(line: string): number | undefined {
  const quote = line.startsWith(idStart) ? line.indexOf('","') : -1;
  return quote > idStart.length && line[quote - 1] !== '\\' ? quote + 1 : undefined;
}

/** Most lines differ from the one before only in their id. Such scenarios share all else, which is read once. */
function lineReader(): (line: string) => ScenarioFact {
  let last: { rest: string; scenario: ScenarioFact } | undefined;
  return (line) => {
    const end = idEnd(line);
    if (end === undefined) return checkedScenario(JSON.parse(line));
    const rest = line.slice(end);
    if (rest === last?.rest)
      return { ...last.scenario, id: JSON.parse(line.slice(idStart.length, end)) as string };
    last = { rest, scenario: checkedScenario(JSON.parse(line)) };
    return last.scenario;
  };
}

/** Scenarios that were read already, by their lines. Subjects on one suite store mostly the same ones. */
export type SeenScenarios = Map<string, ScenarioFact>;

/** Throws a `SyntaxError` or `UnsoundFacts`. The scenarios share objects, so nothing may change them. */
export function decodeFacts(text: string, seen?: SeenScenarios): Facts {
  const end = text.indexOf('\n]');
  if (!text.startsWith(`${head}{`) || end < 0) return checked(JSON.parse(text));
  const read = lineReader();
  const lines = text.slice(head.length, end).split(',\n');
  const scenarios = lines.map((line) => (seen ? getOrAdd(seen, line, read) : read(line)));
  return { ...checked(JSON.parse(head + text.slice(end))), scenarios };
}
