// The only place that reads the text of the suite's program. The suite has no way to list the fixtures that it
// calls, and its `--help` would take a process for each question and leaves some options out.
import { readFileSync } from 'node:fs';
import type { RecordedReason } from '../../../model/verdict.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { programIn } from '../package.ts';
import { schemaTool } from '../rules/server.ts';
import { missingPhrase } from '../rules/wording.ts';

/** One version of the suite, and what it can do. */
export interface Build {
  folder: string;
  /** The tools and prompts that it expects of a server. A product's own `test_connection` is not one. */
  fixtures: Set<string>;
  /** Whether it has `--spec-version`, `--force`, and a `--timeout` for each of a server's scenarios. */
  takesVersion: boolean;
  takesForce: boolean;
  limitsScenarios: boolean;
}

/** Why this build's results cannot be trusted. `what` completes the sentence "It …". */
export function unsupported(what: string): RecordedReason {
  const advice = 'Upgrade Verdicts, or remove the target’s `suite`.';
  return { code: 'no-suite', detail: `Verdicts cannot drive this build of the suite: it ${what}. ${advice}` };
}

export function inspectBuild(folder: string): Build | AbsentSubject {
  const source = readFileSync(programIn(folder), 'utf8');
  const fixtures = new Set(source.match(/\btest_[a-z0-9_]+/g));
  if (!fixtures.has('test_simple_text')) return { blocked: unsupported('names none of the usual fixtures') };
  const phrase = missingPhrase(source);
  if (phrase)
    return { blocked: unsupported(`no longer says "${phrase}", which Verdicts uses to recognise a result`) };
  return {
    folder,
    fixtures: fixtures.add(schemaTool),
    takesVersion: source.includes('--spec-version'),
    takesForce: source.includes('--force'),
    limitsScenarios: source.includes('scenario-timeout'),
  };
}
