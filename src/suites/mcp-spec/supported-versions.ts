import type { Reading } from '../../model/run.ts';
import { versions } from '../mcp/connection/versions.ts';

/** What a run stores about the server's versions. */
export interface Observations {
  /** Whether the server accepted the run's version, declined it, or failed for another reason. */
  opening: 'accepted' | 'declined' | 'failed';
  /** It accepted a version that never existed. */
  agreesToAnything: boolean;
}

/**
 * Runs each version, newest first, and gives the runs of those that the server speaks. If it speaks none,
 * or cannot be reached, it gives the one run that says why. Versions that the user has `named` are all run and kept.
 */
export async function runSupportedVersions<Run extends Reading>(
  run: (version: string) => Promise<Run>,
  named?: string[],
): Promise<Run[]> {
  const supported: Run[] = [];
  for (const version of new Set(named?.toSorted().reverse())) supported.push(await run(version));
  if (named) return supported;

  const declined: Run[] = [];
  for (const version of versions.toReversed()) {
    const result = await run(version);
    const { opening, agreesToAnything } = result.facts.observations as unknown as Observations;
    (opening === 'declined' ? declined : supported).push(result);
    // One that agrees to anything would agree to the older versions too, whether or not it speaks them.
    if (agreesToAnything || (opening === 'failed' && supported.length === 1)) break;
  }
  // If all were declined, the answer to the newest `initialize` says more than that to `server/discover`.
  return supported.length > 0 ? supported : declined.slice(1, 2);
}
