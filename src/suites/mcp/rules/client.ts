import { describeExit } from '../../../model/exit.ts';
import type { CheckFact, ScenarioFact } from '../../../model/facts.ts';
import type { ClientObservations, ClientRun } from '../observations.ts';
import { block, type Correction } from './correction.ts';

// Rules that use what was seen of a client's process.

/** Scenarios in which the right thing to do is to refuse, so that the client may exit with an error. */
const allowsErrorExit =
  /^auth\/(?:scope-retry-limit|resource-mismatch|metadata-issuer-mismatch|iss-(?:supported-missing|wrong-issuer|unexpected|normalized))$|^http-invalid-tool-headers$|^sep-2640-client-verify-/;

/** Whether the client failed each time before it made a connection, as a mistyped command does. */
export function neverStarted({ scenarios }: ClientObservations): boolean {
  return Object.values(scenarios).every(
    ({ exit, connected }) => !connected && !exit.timedOut && exit.code !== 0,
  );
}

/** Why a whole scenario says nothing about the client. */
export function untestedClient({ exit }: ClientRun, client: ClientObservations): Correction | undefined {
  if (exit.timedOut)
    return block('timed-out', 'The client did not exit within its time limit, and was stopped.');
  if (!neverStarted(client)) return undefined;
  return block('subject-unreachable', `The client ${describeExit(exit)} before it made a connection.`);
}

/** A failed check for a client that crashed. The suite ignores the exit status when it runs several scenarios. */
export function crashOf(scenario: string, { exit, exchanges }: ClientRun): CheckFact | undefined {
  // A shell reports death by a signal as 128 and the signal's number.
  const wasKilled = exit.code === undefined || (exit.code > 128 && exit.code < 160);
  if (exit.code === 0 || (!wasKilled && allowsErrorExit.test(scenario))) return undefined;
  return {
    id: 'client-exit',
    description: 'The client ends without crashing',
    outcome: 'failure',
    raw: exit.signal ?? `exit ${exit.code}`,
    message: `The client ${describeExit(exit)}.`,
    observed: true,
    exchanges,
  };
}

/** Many checks pass because the client did not do something, which is also true of one that crashed. */
export function unprovenSuccess(scenario: string, check: CheckFact, run: ClientRun): Correction | undefined {
  if (check.outcome !== 'success') return undefined;
  if (!run.connected) return block('inconclusive', 'The client never connected.');
  return crashOf(scenario, run) && block('inconclusive', `The client then ${describeExit(run.exit)}.`);
}

/** The suite accepts a client that asks for another version than the one under test. */
export function otherVersion(
  checks: ScenarioFact['checks'],
  protocol: string | undefined,
): Correction | undefined {
  const sent = checks.find(({ outcome, details }) => outcome === 'success' && details?.protocolVersionSent)
    ?.details?.protocolVersionSent;
  if (typeof sent !== 'string' || !protocol || sent === protocol) return undefined;
  return block('version-not-served', `The client asked for version ${sent} instead.`);
}
