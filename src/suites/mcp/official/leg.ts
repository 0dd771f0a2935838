import type { Observations } from '../observations.ts';
import type { Provenance } from '../../../model/run.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import type { Hookup } from './suite-process.ts';

/** A server or a client, ready for the suite. */
export interface Leg {
  hookup: Hookup;
  /** As it names itself. */
  subject?: Provenance['subject'];
  /** Once a process of the suite has ended: all that was seen, with the last attempt of each scenario. */
  observe(): Promise<Observations | undefined>;
  /** Why there is no use in going on. */
  trouble(): AbsentSubject | undefined;
  stop(): Promise<void>;
}
