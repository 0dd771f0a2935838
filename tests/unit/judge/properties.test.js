import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { judgeReport } from '../../../src/judge/report.ts';
import { reasonCodes } from '../../../src/model/reasons.ts';
import { reportSchema } from '../../../src/model/report.ts';
import { expandTarget, targetSettingsSchema } from '../../../src/model/target.ts';

const some = (item, maxLength, minLength = 0) => fc.array(item, { minLength, maxLength });
const rarely = (item) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, item);
const scenarioId = fc.constantFrom('a', 'ab', 'b');
const checkId = fc.constantFrom('x', 'y');
const targetId = fc.constantFrom('t0', 't1');
const code = fc.constantFrom(...reasonCodes.filter((each) => each !== 'stale'));
const reason = fc.record({ code, detail: fc.constant('Why.') });

const check = fc.record({
  id: checkId,
  raw: fc.constant('word'),
  outcome: fc.constantFrom(
    'success',
    'success',
    'success',
    'success',
    'failure',
    'warning',
    'untested',
    'info',
  ),
  message: rarely(fc.constantFrom('', ' ', 'Text.')),
  bookkeeping: rarely(fc.constant(true)),
  optional: rarely(fc.constant(true)),
  companions: rarely(some(fc.record({ scenario: scenarioId, check: rarely(checkId) }), 2)),
  override: rarely(fc.record({ verdict: fc.constant('blocked'), reason })),
});
const finding = fc.record({
  id: scenarioId,
  checks: some(check, 3),
  blocked: rarely(reason),
  scored: rarely(fc.constant(false)),
});
const target = fc.record({
  warnings: fc.constantFrom('fail', 'advisory'),
  findings: fc.option(fc.uniqueArray(finding, { selector: ({ id }) => id }), { nil: undefined }),
  known: rarely(fc.uniqueArray(scenarioId, { minLength: 1 })),
  stopped: rarely(reason),
  sources: rarely(fc.constant('changed')),
});
const selector = fc.record({
  target: targetId,
  scenarios: fc.option(some(fc.oneof(scenarioId, fc.constantFrom('a*', '*', 'z')), 2, 1), { nil: undefined }),
  checks: rarely(some(checkId, 2, 1)),
  except: rarely(some(fc.constantFrom('a', 'a:x', 'b:y'), 2)),
});
const claim = fc.record({
  evidence: some(fc.oneof(selector, selector, fc.record({ claim: fc.constantFrom('c0', 'c1') })), 2),
});
const entry = fc.record({
  target: targetId,
  scenario: scenarioId,
  check: fc.option(checkId, { nil: undefined }),
  expect: fc.constantFrom('failed', 'blocked', 'passed', 'not-passed'),
  class: fc.constantFrom('known-bug', 'not-applicable'),
  reason: fc.constantFrom('Known.', 'Known.', ''),
  guard: rarely(some(selector, 1, 1)),
});
const world = fc.record({
  targets: fc.tuple(target, target),
  claims: some(claim, 3),
  baseline: some(entry, 3),
});

function judge({ targets, claims, baseline }) {
  const now = new Date('2027-01-01');
  const inputs = targets.map(({ warnings, findings, known, stopped, sources }, index) => {
    const run = { origin: 'run', resultFormat: 'junit', startedAt: now.toISOString(), timeSource: 'clock' };
    return {
      target: expandTarget(`t${index}`, targetSettingsSchema.parse({ format: 'junit', warnings }))[0],
      known: known?.map((id) => ({ id, scored: true })),
      current: findings && { id: 'run', run: { ...run, sources: 'same', blocked: stopped }, findings },
      present: { now, sources: sources ?? 'same' },
    };
  });
  const named = claims.map((each, index) => ({ id: `c${index}`, title: 'Claim', ...each }));
  return judgeReport({ title: 'Status', targets: inputs, claims: named, baseline, now });
}

const seeded = { seed: 2027, numRuns: 3000 };
const judgeBothWays = (input) => [judge(input), input, judge({ ...input, baseline: [] })];
let judged;

/** Every property is tried on the same inputs, which are judged once. A failure is then shrunk to a small input. */
async function holds(property) {
  judged ??= (await fc.sample(world, seeded)).map(judgeBothWays);
  try {
    for (const each of judged) property(...each);
  } catch (error) {
    await fc.assert(
      fc.property(world, (input) => void property(...judgeBothWays(input))),
      seeded,
    );
    throw error;
  }
}

afterAll(() => void (judged = undefined));

/** Read from the input, so that it owes nothing to the judge. */
function hasRealSuccess(input, target, scenario) {
  const { findings = [], sources } = input.targets[Number(target[1])];
  const checks = findings.find(({ id }) => id === scenario)?.checks ?? [];
  return (
    !sources &&
    checks.some(({ outcome, override, bookkeeping }) => outcome === 'success' && !override && !bookkeeping)
  );
}

test('nothing passes without a real, fresh success beneath it', async () => {
  const seen = { scenarios: 0, claims: 0 };
  await holds((report, input) => {
    for (const { id, scenarios } of report.targets) {
      for (const scenario of scenarios.filter(({ verdict }) => verdict === 'passed')) {
        seen.scenarios++;
        expect(hasRealSuccess(input, id, scenario.id)).toBe(true);
        expect(scenario.checks.some((each) => each.verdict === 'passed' && !each.bookkeeping)).toBe(true);
        expect(scenario.checks.every((each) => each.verdict === 'passed' || each.outsideRollUp)).toBe(true);
      }
    }
    for (const { cells, claims } of report.claims.filter(({ verdict }) => verdict === 'passed')) {
      seen.claims++;
      expect(cells.length + claims.length).toBeGreaterThan(0);
      for (const { id } of claims)
        expect(report.claims.find((each) => each.id === id).verdict).toBe('passed');
      for (const { target: id, items } of cells) {
        expect(items.length).toBeGreaterThan(0);
        expect(
          items.every((item) => item.verdict === 'passed' && hasRealSuccess(input, id, item.scenario)),
        ).toBe(true);
      }
    }
  });
  expect(Math.min(seen.scenarios, seen.claims)).toBeGreaterThan(10);
});

test('everything that is blocked has a code and a detail', async () => {
  await holds((report) => {
    expect(reportSchema.safeParse(report).error).toBeUndefined();
    expect(JSON.stringify(report)).not.toMatch(/"detail":"\s*"/);
  });
});

test('the baseline hides no failure', async () => {
  const verdicts = ({ targets }) =>
    targets.flatMap(({ scenarios }) =>
      scenarios
        .flatMap((scenario) => [
          scenario.verdict === 'failed',
          ...scenario.checks.map(({ verdict }) => verdict === 'failed'),
        ])
        .filter(Boolean),
    );
  await holds((report, _input, withNoBaseline) => expect(verdicts(report)).toEqual(verdicts(withNoBaseline)));
});

test('with no baseline, the gate is green only if every scored scenario passed', async () => {
  await holds((_report, _input, { gate, targets }) => {
    if (gate.state === 'green') expect(targets.map(({ verdict }) => verdict)).toEqual(['passed', 'passed']);
  });
});
