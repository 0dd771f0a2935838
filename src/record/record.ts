import type { Project } from '../model/project.ts';
import type { Provenance, StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import type { Execution } from '../process/runner.ts';
import { listRuns } from '../store/read.ts';
import { writeRun } from '../store/write.ts';
import { commitDate, placeRun } from './order.ts';
import { redactReading } from './redact/redact-reading.ts';
import { createRedactor, type Redactor } from './redact/redact.ts';
import { secretsOf } from './redact/secrets.ts';

/** Redacts a run and stores it. Every new run goes through here. */
export function recordRun(
  project: Project,
  target: Target,
  reading: Execution,
  provenance: Provenance,
  redactor: Redactor = createRedactor(secretsOf(target, provenance.command), project.root),
): StoredRun {
  const expected = reading.expected ?? project.known.get(target.id);
  const {
    facts,
    evidence,
    provenance: redacted,
  } = redactReading({ ...reading, provenance }, redactor, expected);
  return writeRun(project.dirs.results, {
    target: target.id,
    provenance: {
      ...redacted,
      committedAt: commitDate(project.root, provenance),
      ...placeRun(provenance, listRuns(project.dirs.results, target.id)),
    },
    expected,
    facts,
    evidence,
  });
}

/** Merges layers of provenance. A later layer wins where it knows a value. */
export function layered(base: Provenance, ...layers: (Partial<Provenance> | undefined)[]): Provenance {
  const known = layers
    .flatMap((layer) => Object.entries(layer ?? {}))
    .filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(known) };
}

/** The subject as the project's settings describe it. */
export function declaredSubject({ config }: Project, target: Target): Provenance['subject'] {
  const version = target.release ?? config.subjects[target.subject]?.version;
  return version ? { version } : undefined;
}
