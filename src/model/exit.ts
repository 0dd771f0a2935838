import type { Exit } from './run.ts';

/** How a process ended, to follow its name in a sentence: "exited with status 3". */
export function describeExit({ code, signal, timedOut }: Exit): string {
  if (timedOut) return 'was stopped at its time limit';
  if (signal) return `was ended by ${signal}`;
  return code === undefined ? 'could not be started' : `exited with status ${code}`;
}
