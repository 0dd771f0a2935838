import { policyKindNames, type PolicyChange } from '../model/changes.ts';
import type { Report, TargetReport, ClaimReport, ScenarioResult, BaselineReport } from '../model/report.ts';
import { suiteLabel } from '../model/run.ts';
import { resultId } from '../model/verdict.ts';
import { firstFew } from '../util/first-few.ts';
import { fits } from '../util/pattern.ts';
import { idOf, eachPair } from './diff-results.ts';
import { TargetLookup } from './lookup.ts';
import { selectsTarget, alignReleases } from './releases.ts';

type Found = Pick<PolicyChange, 'kind' | 'message'>;

function missingFrom(list: readonly string[], wanted: readonly string[]): string[] {
  const held = new Set(list);
  return wanted.filter((item) => !held.has(item));
}

function ageText(milliseconds: number | undefined): string {
  return milliseconds === undefined
    ? 'no limit'
    : `${Number((milliseconds / 86_400_000).toPrecision(3))} days`;
}

function noLongerScored(base: TargetReport, head: TargetReport): string[] {
  const unscored = new Set(head.scenarios.filter(({ scored }) => !scored).map(idOf));
  return base.scenarios.filter(({ id, scored }) => scored && unscored.has(id)).map(idOf);
}

function* loosenings(base: TargetReport, head: TargetReport): Generator<string> {
  const [was, now] = [base.policy, head.policy];
  if (now.reportOnly && !was.reportOnly) yield 'reportOnly is on, so none of its results reach the gate';
  if (now.warnings === 'advisory' && was.warnings === 'fail') yield 'warnings are now advisory';
  if (was.gateUnscored && !now.gateUnscored) yield 'gateUnscored is off';
  const allowed = missingFrom(was.allowBlocked, now.allowBlocked);
  if (allowed.length > 0) yield `allowBlocked now has ${allowed.join(', ')}`;
  if ((now.maxAge ?? Infinity) > (was.maxAge ?? Infinity)) {
    yield `maxAge went from ${ageText(was.maxAge)} to ${ageText(now.maxAge)}`;
  }
  if (!was.sources && now.sources) yield `sources now has only ${firstFew(now.sources)}`;
  if (was.sources && now.sources) {
    const dropped = missingFrom(now.sources, was.sources).filter((glob) => !glob.startsWith('!'));
    const excluded = missingFrom(was.sources, now.sources).filter((glob) => glob.startsWith('!'));
    if (dropped.length > 0) yield `sources no longer has ${firstFew(dropped)}`;
    if (excluded.length > 0) yield `sources now has ${firstFew(excluded)}`;
  }
  if (base.scenarioSet === 'list' && head.scenarioSet === 'open')
    yield 'its list of scenarios is gone, so one that goes missing no longer turns the gate red';
  if (base.run?.witnessed && head.run?.witnessed === false) yield 'the witness is off';
  if (head.control && !base.control) yield `it is now a control for ${head.control}, and out of the totals`;
  if (base.control && base.control !== head.control) yield `it is no longer a control for ${base.control}`;
  const unscored = noLongerScored(base, head);
  if (unscored.length > 0) yield `no longer scored: ${firstFew(unscored)}`;
}

const suiteText = ({ run }: TargetReport) => suiteLabel(run?.suite) || 'not named';

function* targetChanges(base: TargetReport | undefined, head: TargetReport | undefined): Generator<Found> {
  if (!base) return yield { kind: 'target-added', message: `its format is ${head?.format}` };
  if (!head) {
    const message = base.control
      ? `it was a control for ${base.control}`
      : 'its results are no longer published or gated';
    return yield { kind: 'target-removed', message };
  }
  for (const message of loosenings(base, head)) yield { kind: 'gate-loosened', message };
  const ran = [base, head].every(({ run }) => run && run.origin !== 'plan');
  if (ran && suiteText(base) !== suiteText(head)) {
    yield { kind: 'suite-changed', message: `from ${suiteText(base)} to ${suiteText(head)}` };
  }
  for (const key of ['format', 'role', 'protocol', 'platform'] as const) {
    if (base[key] === head[key]) continue;
    yield {
      kind: 'setting-changed',
      message: `${key} went from ${base[key] ?? 'none'} to ${head[key] ?? 'none'}`,
    };
  }
}

function targetPolicyChanges(base: Report, head: Report): PolicyChange[] {
  const changes: PolicyChange[] = [];
  eachPair(base.targets, head.targets, idOf, ({ id }, before, after) => {
    for (const found of targetChanges(before, after)) changes.push({ ...found, target: id });
  });
  return changes;
}

type Selector = ClaimReport['selectors'][number];

/** The checks that selectors pick in each scenario of a target: some patterns, or `true` for all of it. */
function picks(selectors: Selector[], lookup: TargetLookup): Map<ScenarioResult, string[] | true> {
  const picked = new Map<ScenarioResult, string[] | true>();
  for (const selector of selectors) {
    const { scenarios, checks, scored = !scenarios } = selector;
    if (!selectsTarget(selector, lookup.report)) continue;
    for (const scenario of (scenarios ?? ['*']).flatMap((pattern) =>
      lookup.matching(pattern, selector.group),
    )) {
      if (scored && !scenario.scored) continue;
      const earlier = picked.get(scenario) ?? [];
      picked.set(scenario, earlier === true || !checks || earlier.concat(checks));
    }
  }
  return picked;
}

/** The results that the old selectors pick and the new ones do not. A reworded pattern that picks the same loses none. */
function lostResults(before: Selector[], after: Selector[], lookup: TargetLookup): string[] {
  const kept = picks(after, lookup);
  const covers = (checks: string[] | true, id: string) =>
    checks === true || checks.some((each) => fits(each, id));
  return [...picks(before, lookup)].flatMap(([scenario, checks]) => {
    const now = kept.get(scenario) ?? [];
    const ids =
      checks === true && !kept.has(scenario)
        ? [scenario.id]
        : scenario.checks
            .filter(({ id }) => covers(checks, id) && !covers(now, id))
            .map(({ id }) => `${scenario.id}:${id}`);
    return ids.map((id) => `${id} on ${lookup.report.id}`);
  });
}

function* narrowings(base: ClaimReport, head: ClaimReport, lookups: TargetLookup[]): Generator<string> {
  const excepted = missingFrom(base.except, head.except);
  if (excepted.length > 0) yield `it now leaves out ${firstFew(excepted)}`;
  const claims = missingFrom(head.claims.map(idOf), base.claims.map(idOf));
  if (claims.length > 0) yield `it no longer rests on the claim ${firstFew(claims)}`;
  const targetsOf = ({ cells }: ClaimReport) => cells.map(({ target }) => target);
  const targets = missingFrom(targetsOf(head), targetsOf(base));
  if (targets.length > 0) yield `it has no evidence from ${firstFew(targets)} any more`;

  const textOf = ({ selectors }: ClaimReport) =>
    JSON.stringify(
      selectors.map((each) => [
        each.target,
        each.subject,
        each.group,
        each.scenarios,
        each.checks,
        each.scored,
      ]),
    );
  if (textOf(base) === textOf(head)) return;
  const lost = lookups
    .filter(({ report }) => !targets.includes(report.id))
    .flatMap((lookup) => lostResults(base.selectors, head.selectors, lookup));
  if (lost.length > 0) yield `it no longer names ${firstFew([...new Set(lost)])}`;
}

function claimPolicyChanges(base: Report, head: Report): PolicyChange[] {
  const changes: PolicyChange[] = [];
  // The head's results count too: a change can add a failing test and narrow the claim around it.
  const lookups = [...base.targets, ...head.targets].map((target) => new TargetLookup(target, false));
  eachPair(base.claims, head.claims, idOf, ({ id: claim }, before, after) => {
    if (!before || !after) return;
    for (const message of narrowings(before, after, lookups))
      changes.push({ kind: 'evidence-narrowed', claim, message });
    if (before.title !== after.title) {
      changes.push({ kind: 'claim-reworded', claim, message: `from "${before.title}" to "${after.title}"` });
    }
  });
  return changes;
}

const keyOf = ({ target, scenario, check }: BaselineReport) => JSON.stringify([target, scenario, check]);

const expectation = ({ expect }: BaselineReport) => (expect === 'not-passed' ? 'failed or blocked' : expect);

/** The fields of a baseline entry whose change a reviewer should see. */
function termsOf(entry: BaselineReport): Record<string, string> {
  const guard = entry.guard?.selectors.map(({ target, scenarios = [], checks = [] }) =>
    [target, ...scenarios, ...checks].join(' '),
  );
  return {
    expect: expectation(entry),
    code: entry.code ?? 'any',
    class: entry.class,
    reason: entry.reason ? `"${entry.reason}"` : 'none',
    expires: entry.expires ?? 'never',
    guard: guard?.join(', ') ?? 'none',
  };
}

function entryChange(before: BaselineReport | undefined, after: BaselineReport | undefined) {
  if (before && after) {
    const was = termsOf(before);
    const edits = Object.entries(termsOf(after))
      .filter(([term, now]) => was[term] !== now)
      .map(([term, now]) => `${term} went from ${was[term]} to ${now}`);
    return edits.length > 0 ? (['baseline-changed', edits.join('; ')] as const) : undefined;
  }
  if (after) {
    const why = after.reason || 'no reason yet';
    return ['baseline-added', `expected ${expectation(after)} (${after.class}): ${why}`] as const;
  }
  return before?.expect === 'passed'
    ? (['gate-loosened', 'its must-pass baseline entry is gone'] as const)
    : (['baseline-removed', 'no longer excused'] as const);
}

function baselineChanges(base: BaselineReport[], head: BaselineReport[]): PolicyChange[] {
  const changes: PolicyChange[] = [];
  eachPair(base, head, keyOf, ({ target, scenario, check }, before, after) => {
    const change = entryChange(before, after);
    const id = resultId({ scenario, check });
    if (change) changes.push({ kind: change[0], target, message: `${id}, ${change[1]}` });
  });
  return changes;
}

/** Changes to the rules, such as a loosened gate or a new baseline entry, worst first. */
export function policyChanges(base: Report, head: Report): PolicyChange[] {
  const aligned = alignReleases(base, head);
  const rank = ({ kind }: PolicyChange) => policyKindNames.indexOf(kind);
  return [
    ...targetPolicyChanges(base, head),
    ...claimPolicyChanges(aligned, head),
    ...baselineChanges(aligned.baseline, head.baseline),
  ].sort((a, b) => rank(a) - rank(b));
}
