import type { Selector } from '../model/claims.ts';
import type { CheckResult, ClaimCell, ClaimReport, ScenarioResult, TargetReport } from '../model/report.ts';
import { blocked, isStale, measured, resultId, severity, tally, verdictOf, worst } from '../model/verdict.ts';
import type { Verdict } from '../model/verdict.ts';
import { fits } from '../util/pattern.ts';
import { TargetLookup } from './lookup.ts';
import { countsAgainst, onlyBookkeeping, preferRealChecks } from './scenario.ts';
import { selectsTarget } from './releases.ts';
import { wholeRun } from './target.ts';

const itemsShown = 20;

type Item = ClaimCell['items'][number];

function notRun(scenario: string, check?: string): Item {
  const detail = `The run holds no result for this ${check === undefined ? 'scenario' : 'check'}.`;
  return { scenario, check, ...blocked('not-run', detail) };
}

function checkItems(scenario: ScenarioResult, checks: CheckResult[]): Item[] {
  const isOnlyBookkeeping = checks.every(
    (check) => check.bookkeeping && measured(check).verdict === 'passed',
  );
  return checks.map((check) => ({
    scenario: scenario.id,
    check: check.id,
    ...(isOnlyBookkeeping ? { verdict: 'blocked', reason: onlyBookkeeping } : verdictOf(check)),
  }));
}

/** A whole scenario, or its other checks where some are excepted. */
function scenarioItems(scenario: ScenarioResult, except: Set<string>): Item[] {
  const isExcepted = (check: CheckResult) => except.has(`${scenario.id}:${check.id}`);
  if (except.size === 0 || !scenario.checks.some(isExcepted))
    return [{ scenario: scenario.id, ...verdictOf(scenario) }];
  const counted = scenario.checks.filter(
    (check) => measured(check).verdict === 'passed' || countsAgainst(check),
  );
  const items = checkItems(
    scenario,
    counted.filter((check) => !isExcepted(check)),
  );
  const { ownReason: reason } = scenario;
  return reason ? [...items, { scenario: scenario.id, verdict: 'blocked', reason }] : items;
}

/** The named checks within some scenarios. */
function namedCheckItems(
  scenarios: ScenarioResult[],
  source: string,
  patterns: string[],
  except: Set<string>,
): Item[] {
  const unmatched = new Set(patterns);
  const items = scenarios.flatMap((scenario): Item[] => {
    const named = scenario.checks.filter(({ id }) => {
      const matched = patterns.filter((pattern) => fits(pattern, id));
      for (const pattern of matched) unmatched.delete(pattern);
      return matched.length > 0 && !except.has(`${scenario.id}:${id}`);
    });
    if (named.length > 0) return checkItems(scenario, preferRealChecks(named));
    // A scenario with no checks might have reported the named one, so its own verdict counts.
    return scenario.checks.length === 0 ? [{ scenario: scenario.id, ...verdictOf(scenario) }] : [];
  });
  return items.concat([...unmatched].map((pattern) => notRun(source, pattern)));
}

/** What a selector picks in one target. Undefined where none of it is part of that target. */
function select(lookup: TargetLookup, selector: Selector, except: Set<string>): Item[] | undefined {
  const { report, hasList } = lookup;
  const scoredOnly = selector.scored ?? !selector.scenarios;
  const lists = (selector.scenarios ?? ['*']).flatMap((pattern): Item[][] => {
    const found = lookup.matching(pattern, selector.group).filter(({ scored }) => scored || !scoredOnly);
    if (found.length === 0 && hasList && (selector.scenarios ?? selector.group)) return [];
    // An incomplete run may lack results that a wildcard would have matched, so a wildcard is blocked in it.
    const isExact = found.length > 0 && ![pattern, ...(selector.checks ?? [])].some((id) => id.includes('*'));
    const reason = isExact ? undefined : report.incomplete;
    const missing: Item[] = reason ? [{ scenario: '*', verdict: 'blocked', reason }] : [];
    if (found.length === 0) {
      // With no run, or nothing scored in it, the target's own verdict says why.
      const isEmpty = !report.run || (pattern === '*' && !selector.group);
      if (reason) return [[{ scenario: pattern, verdict: 'blocked', reason }]];
      return [
        [
          isEmpty
            ? { scenario: pattern, ...verdictOf(report) }
            : notRun(pattern === '*' ? String(selector.group) : pattern),
        ],
      ];
    }
    const kept = found.filter(({ id }) => !except.has(id));
    const items = selector.checks
      ? namedCheckItems(kept, pattern, selector.checks, except)
      : kept.flatMap((scenario) => scenarioItems(scenario, except));
    return [items.concat(missing)];
  });
  return lists.length > 0 ? lists.flat() : undefined;
}

/** A verdict whose reason says which result it came from. */
function attributed(item: Item): Verdict {
  if (item.verdict !== 'blocked' || isStale(item) || ['*', wholeRun].includes(item.scenario))
    return verdictOf(item);
  return blocked(item.reason.code, `${resultId(item)}: ${item.reason.detail}`);
}

function toCell(target: string, selected: Item[]): ClaimCell {
  const distinct = new Map<string, Item>();
  for (const item of selected) {
    const key = item.check === undefined ? item.scenario : `${item.scenario}\0${item.check}`;
    const first = distinct.get(key);
    if (!first || severity(item) > severity(first)) distinct.set(key, item);
  }
  const items = [...distinct.values()];
  const worstItem = worst(items);
  return {
    target,
    ...(worstItem
      ? attributed(worstItem)
      : blocked('no-evidence', '`except` leaves out all of its evidence.')),
    counts: {
      scenarios: tally(items.filter(({ scenario, check }) => check === undefined && scenario !== '*')),
      checks: tally(items.filter(({ check }) => check !== undefined)),
    },
    items: items.sort((a, b) => severity(b) - severity(a)).slice(0, itemsShown),
  };
}

/** One cell for each target in which the selectors pick something. */
export function judgeEvidence(selectors: Selector[], except: string[], targets: TargetLookup[]): ClaimCell[] {
  return targets.flatMap((lookup) => {
    const lists = selectors
      .filter((selector) => selectsTarget(selector, lookup.report))
      .map((selector) => select(lookup, selector, new Set([...except, ...(selector.except ?? [])])))
      .filter((list) => list !== undefined);
    return lists.length > 0 ? toCell(lookup.report.id, lists.flat()) : [];
  });
}

/**
 * For each of a target's scenarios, the claims that it is evidence for. The selectors are run again, since a claim's
 * cell keeps only its first results.
 */
export function claimsByScenario(claims: ClaimReport[], target: TargetReport): Map<string, Set<string>> {
  const lookup = new TargetLookup(target, false);
  const found = new Map<string, Set<string>>();
  for (const { id, selectors, except } of claims) {
    const items = selectors
      .filter((selector) => selectsTarget(selector, target))
      .flatMap((selector) => select(lookup, selector, new Set(except)) ?? []);
    for (const { scenario } of items) found.set(scenario, (found.get(scenario) ?? new Set<string>()).add(id));
  }
  return found;
}

export function verdictOfEvidence(parts: Verdict[]): Verdict {
  return verdictOf(worst(parts) ?? blocked('no-evidence', 'No result is tied to it.'));
}

export function describeSelectors(selectors: Selector[]): Omit<Selector, 'except'>[] {
  return selectors.map(({ except, ...rest }) => rest);
}
