import type { CheckFact, ScenarioFact } from '../model/facts.ts';
import { oneLine } from '../model/printable.ts';
import type { Provenance } from '../model/run.ts';
import type { RecordedReason } from '../model/verdict.ts';
import { clip } from './files.ts';

/** Joins the parts of an id: `tests/cart.test.js > totals > rounds up`. */
export const separator = ' > ';
export const maxNameLength = 1000;

/** What the files of one run have given so far. */
export interface Collector {
  scenarios: Map<string, ScenarioFact>;
  provenance: Partial<Provenance>;
  notices: Set<string>;
}

/** A name as a part of an id: one printable line of bounded length. */
export function cleanName(name = ''): string {
  if (name.length <= maxNameLength && /^[!-~]+(?: [!-~]+)*$/.test(name)) return name;
  return oneLine(clip(name, maxNameLength) ?? '').normalize();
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

/** Adds a scenario. If its id is there already, its checks join that one's, so that the worst counts. */
export function addScenario({ scenarios }: Collector, scenario: ScenarioFact): void {
  const earlier = scenarios.get(scenario.id);
  if (!earlier) return void scenarios.set(scenario.id, scenario);
  for (const check of scenario.checks) {
    earlier.checks.push({ ...check, id: `${check.id} (${earlier.checks.length + 1})` });
  }
  if (scenario.retry) earlier.retry ??= scenario.retry;
}

/** The one check of a scenario that is a single test. */
export function testCheck(outcome: CheckFact['outcome'], raw: string, message?: string): CheckFact {
  const check: CheckFact = { id: 'test', outcome, raw };
  const kept = clip(message);
  if (kept) check.message = kept;
  return check;
}

/** A check for a gap that Verdicts saw, and that the suite did not report. */
export function gapCheck({ code, detail }: RecordedReason, id = 'test'): CheckFact {
  return { id, outcome: 'untested', raw: 'absent', code, message: clip(detail), observed: true };
}

/** The attempts of a retried test, from what went wrong in each but the last. */
export function retryOf(
  messages: (string | undefined)[],
  attempts = messages.length + 1,
): ScenarioFact['retry'] {
  if (attempts < 2) return undefined;
  return { attempts, failures: messages.map((message) => ({ check: 'test', message: clip(message) })) };
}

const isoTime = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$/;
// Runners that have no time write year 1 or 1970.
const plausible = { from: Date.UTC(2000, 0), to: Date.UTC(9999, 0) };

/** Notes a time that a file states. The latest counts: one leftover file must not date a new run back. */
export function noteTime({ provenance }: Collector, stated: string | number | undefined): void {
  if (stated === undefined) return;
  const [, day, clock, zone] = isoTime.exec(String(stated)) ?? [];
  if (!day && typeof stated === 'string' && !stated.endsWith(' GMT')) return;
  const time = new Date(day ? `${day}T${clock}${zone?.replace(/UTC|GMT/, 'Z') ?? 'Z'}` : stated);
  if (!(time.getTime() > plausible.from && time.getTime() < plausible.to)) return;
  const isZoneless = day && !zone;
  const key = isZoneless ? 'wallTime' : 'startedAt';
  const text = time.toISOString().slice(0, isZoneless ? -1 : undefined);
  if (text > (provenance[key] ?? '')) provenance[key] = text;
}
