import type { ScenarioFinding } from '../model/facts.ts';
import type { Target } from '../model/target.ts';
import type { Reason } from '../model/verdict.ts';
import { whyIncomplete, type ReadRun } from './incomplete.ts';

/** A run with the earlier ones that count together with it. */
export interface RunWithParts extends ReadRun {
  shards?: ReadRun[];
  /** Earlier runs that may in fact be newer than this one, so that their failures still count. */
  alongside?: ReadRun[];
}

function missingShard(shards: ReadRun[]): Reason | undefined {
  const numbered = shards.flatMap(({ run }) => run.shard ?? []);
  const total = Math.max(0, ...numbered.map(({ of }) => of));
  const missing = Array.from({ length: total }, (_, index) => index + 1).filter((wanted) =>
    numbered.every(({ number }) => number !== wanted),
  );
  if (missing.length === 0) return undefined;
  return { code: 'not-run', detail: `Of ${total} shards, these were not ingested: ${missing.join(', ')}.` };
}

const hasProblem = ({ checks, blocked }: ScenarioFinding) =>
  blocked !== undefined ||
  checks.some(({ outcome, override }) => override ?? !['success', 'info'].includes(outcome));

/** The findings of all parts. A scenario that several hold has the checks of each, so the worst counts. */
function joinFindings({ findings, shards = [], alongside = [] }: RunWithParts): ScenarioFinding[] {
  if (shards.length + alongside.length === 0) return findings;
  const others = [
    ...shards.flatMap((shard) => shard.findings),
    // Their passes may be from other code, so they are left out.
    ...alongside.flatMap((other) => other.findings.filter(hasProblem)),
    // Evidence files are looked for in the newest folder only.
  ].map(({ evidence, ...finding }) => finding);
  const joined = new Map<string, ScenarioFinding>();
  for (const finding of [...others, ...findings]) {
    const { checks = [], blocked } = joined.get(finding.id) ?? {};
    joined.set(finding.id, {
      ...finding,
      checks: [...checks, ...finding.checks],
      blocked: blocked ?? finding.blocked,
    });
  }
  return [...joined.values()];
}

function noticesOf({ run, shards = [], alongside = [] }: RunWithParts): string[] | undefined {
  const notices = new Set([run, ...shards.map((shard) => shard.run)].flatMap((each) => each.notices ?? []));
  if (shards.length > 0) notices.add(`This run has ${shards.length + 1} shards, ingested as one batch.`);
  if (alongside.length > 0) {
    const times = alongside.map((other) => other.run.startedAt).join(', ');
    notices.add(
      `These files may be older than the run of ${times}, so what did not pass there still counts. To settle it, ingest them with --time.`,
    );
  }
  return notices.size > 0 ? [...notices] : undefined;
}

/** All parts as one run, which is incomplete if any of them is. */
export function joinParts(whole: RunWithParts, target: Target) {
  const shards = [...(whole.shards ?? []), whole];
  const reasons = [...shards, ...(whole.alongside ?? [])].map((part) => whyIncomplete(part, target));
  const findings = joinFindings(whole);
  const empty: Reason = { code: 'no-result', detail: 'The run holds no results.' };
  return {
    findings,
    incomplete: reasons.find(Boolean) ?? missingShard(shards) ?? (findings.length > 0 ? undefined : empty),
    notices: noticesOf(whole),
  };
}
