import { isDeepStrictEqual } from 'node:util';
import type { CheckFact, ScenarioFact } from '../../model/facts.ts';
import { sha256 } from '../../util/names.ts';
import { oneLine } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import type { Omission } from '../../model/omission.ts';
import type { Provenance } from '../../model/run.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import { parseTime, type DatedFile } from './dates.ts';
import { clip, maxMessageLength } from './files.ts';

/** Joins the parts of an id: `tests/cart.test.js > totals > rounds up`. */
export const separator = ' > ';
export const maxChecks = 2_000_000;
const maxNameLength = 1000;

/** What the files of one run have given so far. */
export interface Collector {
  scenarios: Map<string, ScenarioFact>;
  provenance: Partial<Provenance>;
  notices: Set<string>;
  /** The file that is being read. */
  file: DatedFile;
  /** The provenance fields on which the files disagree. */
  disputed: Set<string>;
  /** The length of all messages kept. */
  messageLength: number;
  /** The last list of checks that had nothing to say. Scenarios with the same list share it. */
  bareChecks?: CheckFact[];
  /** How many checks have been added. A failure in an earlier attempt counts among the failures. */
  found: Totals;
}

/** A name as a part of an id: one printable line of bounded length. */
export function cleanName(name = ''): string {
  if (name.length <= maxNameLength && /^[!-~]+(?: [!-~]+)*$/.test(name)) return name;
  const line = oneLine(name).toWellFormed().normalize();
  // The digest keeps apart names that differ only in what is cut.
  return line.length > maxNameLength ? `${clip(line, maxNameLength)} ${sha256(line).slice(0, 8)}` : line;
}

/** Gives each name back as it is the first time, and as `name (2)`, `name (3)` after that. */
export function numbering(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    let count = uses.get(name) ?? 0;
    let unique = name;
    while (uses.has(unique)) unique = `${name} (${++count})`;
    uses.set(unique, 1).set(name, Math.max(count, 1));
    return unique;
  };
}

// Later messages are cut shorter, so that a run in which everything fails with a long trace stays small.
const allowances = [
  { from: 32_000_000, length: 80 },
  { from: 4_000_000, length: 240 },
];

/** A message as it is stored. */
function kept(collector: Collector, message: string): string | undefined {
  const length = allowances.find(({ from }) => collector.messageLength > from)?.length ?? maxMessageLength;
  if (length < maxMessageLength && message.length > length) {
    collector.notices.add('The report holds so much text that its later messages are cut shorter.');
  }
  const text = clip(message, length);
  collector.messageLength += text?.length ?? 0;
  return text;
}

export function refuseTooMany(checkCount: number): void {
  if (checkCount <= maxChecks) return;
  const message = `the limit is ${maxChecks.toLocaleString('en')} tests in one run`;
  throw new InputError({ message, hint: 'Split the results over several targets.' });
}

/** A run may hold a million checks that say no more than "passed". They are held, and later examined, as one. */
function shared(collector: Collector, checks: CheckFact[]): CheckFact[] {
  const [check] = checks;
  if (!check || checks.length > 1 || Object.keys(check).length > 3) return checks;
  const last = collector.bareChecks?.[0];
  const isSame = check.id === last?.id && check.outcome === last.outcome && check.raw === last.raw;
  return (collector.bareChecks = (isSame && collector.bareChecks) || checks);
}

/** Adds a scenario. If its id is there already, its checks join that one's, so that the worst counts. */
export function addScenario(collector: Collector, scenario: ScenarioFact): void {
  const { scenarios, found } = collector;
  refuseTooMany((found.tests += scenario.checks.length));
  found.failures += scenario.retry?.failures.length ?? 0;
  for (const check of scenario.checks) {
    if (check.outcome === 'untested') found.skips++;
    else if (check.outcome === 'failure' || check.outcome === 'warning') found.failures++;
    check.message &&= kept(collector, check.message);
    check.evidence &&= kept(collector, check.evidence);
  }
  for (const failure of scenario.retry?.failures ?? []) failure.message &&= kept(collector, failure.message);
  const earlier = scenarios.get(scenario.id);
  collector.file.scenarios.push(earlier ?? scenario);
  if (!earlier) {
    scenario.checks = shared(collector, scenario.checks);
    return void scenarios.set(scenario.id, scenario);
  }
  if (earlier.checks.length === 1) earlier.checks = [...earlier.checks];
  for (const check of scenario.checks) {
    earlier.checks.push({ ...check, id: `${check.id} (${earlier.checks.length + 1})` });
  }
  if (scenario.retry) earlier.retry ??= scenario.retry;
}

const maxOmissions = 20;

/** Notes a sign that the file lacks some results. The judge then treats the run as incomplete. */
export function noteOmission({ provenance, file }: Collector, omission: Omission): void {
  provenance.omissions ??= [];
  if (provenance.omissions.length < maxOmissions)
    provenance.omissions.push({ file: file.name, ...omission, text: clip(omission.text, 300) });
}

export type Totals = Record<'tests' | 'failures' | 'skips', number>;

/** Compares a report's own totals with the results that were added since `before`. */
export function noteTotals(collector: Collector, stated: Totals, before: Totals): void {
  const found = (key: keyof Totals) => collector.found[key] - before[key];
  // Some runners count assertions as tests, so a larger number of tests alone proves nothing.
  const key = (['failures', 'skips', 'tests'] as const).find(
    (each) => stated[each] > found(each) && (each !== 'tests' || found(each) === 0),
  );
  if (key) noteOmission(collector, { kind: `${key}-missing`, stated: stated[key], found: found(key) });
}

/** The one check of a scenario that is a single test. */
export function testCheck(outcome: CheckFact['outcome'], raw: string, message?: string): CheckFact {
  return message?.trim() ? { id: 'test', outcome, raw, message } : { id: 'test', outcome, raw };
}

/** A check for a gap that Verdicts saw, and that the suite did not report. */
export function gapCheck({ code, detail }: RecordedReason, id = 'test'): CheckFact {
  return { id, outcome: 'untested', raw: 'absent', code, message: detail, observed: true };
}

/** The attempts of a retried test, from what went wrong in each but the last. */
export function retryOf(
  messages: (string | undefined)[],
  attempts = messages.length + 1,
): ScenarioFact['retry'] {
  if (attempts < 2) return undefined;
  return { attempts, failures: messages.map((message) => ({ check: 'test', message })) };
}

/** Notes a time that the file states. Of several, the latest counts. */
export function noteTime({ file }: Collector, written: string | number | undefined): void {
  const stated = parseTime(written);
  if (stated && stated.time > (file.stated?.time ?? 0)) file.stated = stated;
}

/** Notes what a file says of its run. Where files disagree, it stays unknown. */
export function noteStated<Key extends 'commit' | 'ci' | 'platform' | 'suite' | 'subject' | 'runner'>(
  { provenance, notices, disputed }: Collector,
  key: Key,
  value: Provenance[Key] | undefined,
): void {
  if (value === undefined || disputed.has(key)) return;
  const agrees = provenance[key] === undefined || isDeepStrictEqual(provenance[key], value);
  provenance[key] = agrees ? value : undefined;
  if (agrees) return;
  disputed.add(key);
  notices.add(`The files disagree on their \`${key}\`, so it is not taken from them.`);
}
