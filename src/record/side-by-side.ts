import { outcomeOf } from '../judge/compare.ts';
import type { Project } from '../model/project.ts';
import type { ScenarioResult, TargetReport } from '../model/report.ts';
import type { Target } from '../model/target.ts';
import { judgeStoredRun } from '../report/report.ts';
import { readRun } from '../store/read.ts';
import { targetRuns } from '../store/releases.ts';
import { variableReference } from './redact/secrets.ts';

/** The fixed addresses that a target's settings name. A PORT that Verdicts picks cannot clash, and is left out. */
export function addressesOf({ start, url = '', env = {} }: Target): string[] {
  const outer = (text: string) =>
    text.replace(variableReference, (_, name: string) => process.env[name] ?? '');
  const port = env.PORT ? outer(env.PORT) : start && '0';
  const filled = url.replace(
    variableReference,
    (whole, name: string) => (name === 'PORT' && port) || outer(env[name] ?? whole),
  );
  const parsed = URL.parse(filled);
  const host = parsed?.hostname.replace(/^(?:127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/, 'localhost');
  const addresses = [parsed && `${host}:${parsed.port || parsed.protocol}`, port && `localhost:${port}`];
  return addresses.filter((address): address is string => Boolean(address) && !address?.endsWith(':0'));
}

/**
 * Runs up to `jobs` targets at a time, in order, and never two that share an address.
 * `run` is given a function that tells whether another target has run at the same time.
 */
export async function runSideBySide(
  targets: Target[],
  jobs: number,
  run: (target: Target, overlapped: () => boolean) => Promise<void>,
): Promise<void> {
  const addresses = new Map(targets.map((target) => [target, addressesOf(target)]));
  const clash = (a: Target, b: Target) =>
    addresses.get(a)?.some((address) => addresses.get(b)?.includes(address));
  const waiting = [...targets];
  const running = new Map<Target, Promise<unknown>>();
  const overlapping = new Set<Target>();
  while (waiting.length > 0) {
    const next = waiting.find((target) => ![...running.keys()].some((other) => clash(target, other)));
    if (!next || running.size >= jobs) {
      await Promise.race(running.values());
      continue;
    }
    waiting.splice(waiting.indexOf(next), 1);
    if (running.size > 0) for (const target of [next, ...running.keys()]) overlapping.add(target);
    running.set(
      next,
      run(next, () => overlapping.has(next)).finally(() => running.delete(next)),
    );
  }
  await Promise.all(running.values());
}

const contentionCodes = ['timed-out', 'rate-limited'];
// What systems and test runners print when a port or lock is taken, or a wait times out.
const contentionWords = /EADDRINUSE|address already in use|\b(?:is|already) locked|\btimed? ?out\b/i;

/**
 * The scenarios whose results another target may have caused: those that passed last time, and those that newly
 * look like a busy machine or a taken port. "(the run)" stands for a run that is newly incomplete.
 */
export async function possiblyDisturbed(
  project: Project,
  target: Target,
  judged: TargetReport,
  logTail = '',
): Promise<string[]> {
  const unpassed = judged.scenarios.filter(({ verdict }) => verdict !== 'passed');
  if (unpassed.length === 0 && !judged.incomplete) return [];
  const folder = targetRuns(project.dirs.results, target).at(-1);
  // A damaged earlier run must not keep a new one from being recorded.
  const previous = await Promise.resolve(folder)
    .then((path) => (path ? judgeStoredRun(project, target, readRun(path)) : undefined))
    .catch(() => undefined);
  const { code } = judged.incomplete ?? {};
  if (code && code !== previous?.incomplete?.code) {
    if (previous || contentionCodes.includes(code) || contentionWords.test(logTail)) return ['(the run)'];
  }
  const before = new Map(previous?.scenarios.map((result) => [result.id, outcomeOf(result)]));
  const looksLikeContention = (result: ScenarioResult) =>
    contentionCodes.includes(outcomeOf(result)) ||
    result.checks.some(({ verdict, message = '' }) => verdict === 'failed' && contentionWords.test(message));
  return unpassed
    .filter(
      (result) =>
        before.get(result.id) === 'passed' ||
        (before.get(result.id) !== outcomeOf(result) && looksLikeContention(result)),
    )
    .map(({ id }) => id);
}
