import type { PolicyChange } from '../model/changes.ts';
import type { Report, TargetReport } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { byId, eachPair } from './diff-verdicts.ts';

type Found = Pick<PolicyChange, 'kind' | 'message'>;

export function missingFrom(list: readonly string[], wanted: readonly string[]): string[] {
  const held = new Set(list);
  return wanted.filter((item) => !held.has(item));
}

/** A few of many ids, for a sentence. */
export function someOf(ids: string[]): string {
  return ids.slice(0, 5).join(', ') + (ids.length > 5 ? ` and ${ids.length - 5} more` : '');
}

function ageText(milliseconds: number | undefined): string {
  return milliseconds === undefined
    ? 'no limit'
    : `${Number((milliseconds / 86_400_000).toPrecision(3))} days`;
}

function noLongerScored(base: TargetReport, head: TargetReport): string[] {
  const unscored = new Set(head.scenarios.filter(({ scored }) => !scored).map(byId));
  return base.scenarios.filter(({ id, scored }) => scored && unscored.has(id)).map(byId);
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
  if (!was.sources && now.sources) yield `sources now has only ${someOf(now.sources)}`;
  if (was.sources && now.sources) {
    const dropped = missingFrom(now.sources, was.sources).filter((glob) => !glob.startsWith('!'));
    const excluded = missingFrom(was.sources, now.sources).filter((glob) => glob.startsWith('!'));
    if (dropped.length > 0) yield `sources no longer has ${someOf(dropped)}`;
    if (excluded.length > 0) yield `sources now has ${someOf(excluded)}`;
  }
  if (base.scenarioSet === 'list' && head.scenarioSet === 'open')
    yield 'its list of scenarios is gone, so one that goes missing no longer turns the gate red';
  if (base.run?.witnessed && head.run?.witnessed === false) yield 'the witness is off';
  if (head.control && !base.control) yield `it is now a control for ${head.control}, and out of the totals`;
  if (base.control && base.control !== head.control) yield `it is no longer a control for ${base.control}`;
  const unscored = noLongerScored(base, head);
  if (unscored.length > 0) yield `no longer scored: ${someOf(unscored)}`;
}

function suiteText({ run }: TargetReport): string {
  return [run?.suite?.name, suiteRevision(run?.suite)].filter(Boolean).join(' ') || 'not named';
}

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

export function targetPolicyChanges(base: Report, head: Report): PolicyChange[] {
  const changes: PolicyChange[] = [];
  eachPair(base.targets, head.targets, byId, ({ id }, before, after) => {
    for (const found of targetChanges(before, after)) changes.push({ ...found, target: id });
  });
  return changes;
}
