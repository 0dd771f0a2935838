import type { Reading } from '../../model/run.ts';
import { versions } from './versions.ts';

export interface Observations {
  opening: 'accepted' | 'declined' | 'failed';
  agreesToAnything: boolean;
}

/**
 * Runs each version, newest first, and gives the runs of those that the server speaks. If it speaks none,
 * or cannot be reached, it gives the one run that says why.
 */
export async function eachSpokenVersion<Run extends Reading>(
  run: (version: string) => Promise<Run>,
): Promise<Run[]> {
  const spoken: Run[] = [];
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
