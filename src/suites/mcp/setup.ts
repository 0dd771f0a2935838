import type { ReasonCode } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { printable } from '../../util/printable.ts';
import { protocolSetting, type Draft, type DraftTarget, type Setup, type Trial } from '../setup.ts';
import { defaultUrl } from './connection/settings.ts';

const usualProtocol = '2025-11-25';

/** The versions for which the suite has a list of required scenarios. */
export const scoredProtocols = [usualProtocol, '2026-07-28'];

/** The reasons for which a healthy server, built without the suite's fixtures, cannot be tested. */
const ordinaryCodes: ReasonCode[] = [
  'missing-fixture',
  'capability-not-declared',
  'would-call-real-tool',
  'not-applicable',
  'inconclusive',
];

export function namesServer({ start, stdio, url }: DraftTarget): boolean {
  return Boolean(start ?? stdio ?? url);
}

export function officialTarget(given: DraftTarget): DraftTarget {
  const role = given.role ?? (given.command ? 'client' : 'server');
  const url = given.url ?? (given.start && defaultUrl);
  return { ...given, format: 'mcp', role, protocol: given.protocol ?? usualProtocol, url };
}

export function reportFailedTrial(why: string | undefined, { protocol }: DraftTarget): void {
  console.log(printable(`The trial could test nothing: ${why ?? 'No scenario passed.'}`));
  console.log(`The settings assume ${[protocol].flat().join(' and ')}.`);
}

/** The scored scenarios by area, for each area that can be claimed. One with a blocked scenario could never pass. */
export function claimableAreas(trials: TargetReport[]): [string, ScenarioResult[]][] {
  const scored = trials.flatMap(({ scenarios }) => scenarios).filter(({ scored }) => scored);
  const areas = [...Map.groupBy(scored, ({ group }) => group ?? 'Other')];
  return areas.filter(([, scenarios]) => scenarios.every(({ verdict }) => verdict !== 'blocked'));
}

/** Tries the official suite at each version, and keeps those that the server speaks. If nothing passes, it says why. */
export async function fitOfficial(
  target: DraftTarget,
  trial: Trial,
  protocols: string[],
): Promise<Draft | { why?: string }> {
  const timeouts = { scenario: '10s', run: '1m' };
  const reports: TargetReport[] = [];
  for (const protocol of protocols)
    reports.push((await trial('server', { ...target, timeouts }, protocol)).report);
  // A version that is blocked for another reason stays, since leaving it out would hide a defect.
  const trials = reports.filter(({ blockedBy }) => !blockedBy['version-not-served']);
  if (!trials.some(({ counts }) => counts.scenarios.passed > 0))
    return { why: reports[0]?.incomplete?.detail };
  return {
    targets: {
      server: { ...target, protocol: protocolSetting(trials.flatMap(({ protocol }) => protocol ?? [])) },
    },
    claims: claimableAreas(trials).map(([title, scenarios]) => ({
      title,
      evidence: [{ target: 'server', scored: true, scenarios: [...new Set(scenarios.map(({ id }) => id))] }],
    })),
    excused: { trials, codes: ordinaryCodes },
  };
}

export default {
  subjects: {
    'An MCP client': [
      { key: 'command', message: 'Which command runs it? It gets a URL.', placeholder: 'node client.js' },
    ],
  },
  draft(given) {
    const target = officialTarget(given);
    return { targets: { [String(target.role)]: target } };
  },
  async fit(draft, trial, protocols = scoredProtocols) {
    const { server } = draft.targets;
    if (!server || !namesServer(server)) return draft;
    console.log('Trying the server once, to see which versions it speaks and which fixtures it has…');
    const fitted = await fitOfficial(server, trial, protocols);
    if ('targets' in fitted) return fitted;
    reportFailedTrial(fitted.why, server);
    return draft;
  },
} satisfies Setup;
