import { gateCauses, type Gate, type GateCause, type GateItem } from '../model/gate.ts';
import { messageLine } from '../util/printable.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { isStale, measured, type Verdict } from '../model/verdict.ts';
import { decides, isNamedBy } from './releases.ts';
import { isGated, unexpectedResults, wasTested, type Unexpected } from './unexpected.ts';

const itemsKept = 100;

function inWords(result: Verdict | undefined): string {
  if (!result) return 'absent from the run';
  const verdict = measured(result);
  return verdict.verdict === 'blocked' ? `blocked (${verdict.reason.code})` : verdict.verdict;
}

function targetCause(target: TargetReport): [GateCause, string] | undefined {
  if (target.policy.reportOnly || target.supersededBy) return undefined;
  if (!target.run) return ['no-run', 'No run is recorded.'];
  if (target.incomplete) return ['incomplete', `${target.incomplete.code}: ${target.incomplete.detail}`];
  if (target.freshness.state === 'stale') return ['stale', target.freshness.detail];
  if (!target.policy.gateUnscored && !target.scenarios.some(({ scored }) => scored)) {
    return ['nothing-scored', 'None of its scenarios is scored, so nothing could turn the gate red.'];
  }
  if (target.control === undefined)
    return wasTested(target) ? undefined : ['nothing-tested', 'Every result in it is blocked.'];
  if (target.counts.scenarios.failed > 0) return undefined;
  return [
    'control-did-not-fail',
    `No scored scenario failed, so it does not show that the suite of ${target.control} can fail.`,
  ];
}

function entryMessage(entry: BaselineReport, target: TargetReport): string {
  if (entry.state === 'needs-reason') return 'Its reason is empty.';
  if (entry.state === 'expired') return `It held until ${entry.expires}.`;
  if (entry.state === 'guard-not-passed')
    return `Its guard is ${entry.guard && isStale(entry.guard) ? 'stale' : inWords(entry.guard)}.`;
  if (entry.state === 'needs-review')
    return `Reviewed on ${entry.reviewedOn}; the run used ${suiteRevision(target.run?.suite)}.`;
  if (entry.state === 'outside-set')
    return 'This baseline entry names a scenario that the target does not run.';
  const expected =
    entry.expect.replace('not-passed', 'failed or blocked') + (entry.code ? ` (${entry.code})` : '');
  return `Expected ${expected}, and it is ${inWords(entry.actual)}.`;
}

function unexpectedItem(result: Unexpected): GateItem {
  const { target, scenario, check } = result;
  const reason = result.verdict === 'blocked' ? result.reason : undefined;
  const message = reason
    ? `${reason.code}: ${reason.detail}`
    : (result.message ?? 'The suite gave no message.');
  return { target, scenario, check, code: reason?.code, message: messageLine(message, 300) };
}

function unboundNotice(target: TargetReport, entries: BaselineReport[]): GateItem[] {
  const unbound = entries.filter(({ reviewedOn, state }) => !reviewedOn && state === 'holds');
  if (unbound.length === 0 || !suiteRevision(target.run?.suite)) return [];
  const remedy = unbound.every(({ expect }) => expect === 'not-passed')
    ? 'Set the target’s `baselineReviewedOn`.'
    : '`verdicts baseline` binds them.';
  return [
    {
      target: target.id,
      message: `Baseline entries bound to no suite version: ${unbound.length}. ${remedy}`,
    },
  ];
}

/** The targets to leave out of the gate because a fork gets no secrets. None, if that would leave nothing to gate. */
function lackingSecrets(targets: TargetReport[]): TargetReport[] {
  const { lacking = [], others = [] } = Object.groupBy(targets, ({ run }) =>
    run?.secretsWithheld ? 'lacking' : 'others',
  );
  return others.some((target) => decides(target) && !target.policy.reportOnly) ? lacking : [];
}

/** `asked` narrows the gate to some targets, for a job that ran only those. */
export function judgeGate(all: TargetReport[], baseline: BaselineReport[], asked = all): Gate {
  const lacking = lackingSecrets(all);
  const targets = asked.filter((target) => !lacking.includes(target));
  const leftOut = [...new Set(all).difference(new Set(targets))];
  const hasGuardLeftOut = ({ guard }: BaselineReport) =>
    guard?.selectors.some((selector) =>
      leftOut.some((target) => isNamedBy(selector.target ?? target.id, target)),
    );
  const found = new Map<GateCause, Gate['causes'][number]>();
  const add = (cause: GateCause, item: () => GateItem) => {
    const group = found.get(cause) ?? { cause, count: 0, items: [] };
    found.set(cause, group);
    if (group.count++ < itemsKept) group.items.push(item());
  };
  const notices: GateItem[] = asked
    .filter((target) => lacking.includes(target))
    .map(({ id, incomplete }) => ({
      target: id,
      message: `Not tested, and not gated. ${incomplete?.detail}`,
    }));
  const entriesOf = Map.groupBy(baseline, ({ target }) => target);

  for (const target of targets) {
    const own = targetCause(target);
    if (own) add(own[0], () => ({ target: target.id, message: own[1] }));
    if (!isGated(target)) continue;
    const entries = entriesOf.get(target.id) ?? [];
    for (const entry of entries) {
      const { scenario, check, file, line, state } = entry;
      if (state === 'guard-not-passed' && hasGuardLeftOut(entry)) continue;
      const item = () => ({
        target: target.id,
        scenario,
        check,
        message: entryMessage(entry, target),
        file,
        line,
      });
      if (state === 'outside-set') notices.push(item());
      // On an incomplete run, a missing result is not the entry's fault.
      else if (state !== 'holds' && !(target.incomplete && ['never-ran', 'other-verdict'].includes(state)))
        add(state, item);
    }
    notices.push(...unboundNotice(target, entries));
  }
  for (const result of unexpectedResults(targets, baseline)) {
    add(result.verdict === 'failed' ? 'unexpected-failure' : 'unexpected-block', () =>
      unexpectedItem(result),
    );
  }
  const causes = (Object.keys(gateCauses) as GateCause[]).flatMap((cause) => found.get(cause) ?? []);
  return { state: causes.length > 0 ? 'red' : targets.some(isGated) ? 'green' : 'none', causes, notices };
}

/** A Report of only some of its targets, with the gate of those. */
export function narrowedTo(report: Report, ids: string[]): Report {
  const targets = report.targets.filter(({ id }) => ids.includes(id));
  return { ...report, targets, claims: [], gate: judgeGate(report.targets, report.baseline, targets) };
}
