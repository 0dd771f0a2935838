import type { Reading } from '../../model/run.ts';
import { versions } from '../mcp/connection/versions.ts';

export interface Observations {
  opening: 'accepted' | 'declined' | 'failed';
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
  const spoken: Run[] = [];
  for (const version of new Set(named?.toSorted().reverse())) spoken.push(await run(version));
  if (named) return spoken;

  const declined: Run[] = [];
  for (const version of versions.toReversed()) {
    const result = await run(version);
    const { opening, agreesToAnything } = result.facts.observations as unknown as Observations;
    (opening === 'declined' ? declined : spoken).push(result);
    // One that agrees to anything would agree to the older versions too, whether or not it speaks them.
    if (agreesToAnything || (opening === 'failed' && spoken.length === 1)) break;
  }
  // Where all were declined, the newest version with a handshake has the answer that says most.
  return spoken.length > 0 ? spoken : declined.slice(1, 2);
}
