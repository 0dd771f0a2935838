import type { RecordedReason } from '../../model/verdict.ts';

/** What a runner said about one test. Verdicts derives the verdict. */
export interface TestFact {
  /** What claims and the baseline call it. Of several tests with one id, the worst counts. */
  id: string;
  /** `warning` is a missed SHOULD, and `untested` is anything skipped or held back. */
  outcome: 'success' | 'failure' | 'warning' | 'untested';
  title?: string;
  /** The area that it is listed under. */
  group?: string;
  /** Where the specification states it, and its area. */
  url?: string;
  groupUrl?: string;
  /** The runner's own status word, if it is not the outcome. */
  raw?: string;
  message?: string;
  /** Why an `untested` test was not tested. `skipped` when absent. */
  code?: RecordedReason['code'];
}

/** What one file says. */
export interface FileFacts {
  tests: TestFact[];
  /** A sign that tests are missing from the file, such as a crash. It makes the run incomplete. */
  incomplete?: string;
  /** When the tests ran, as an ISO 8601 time. */
  time?: string;
}

/** The default export of a module that a target names as its `format`. */
export interface ResultFormat<Options = Record<string, unknown>> {
  /** Of the files to take from a folder, such as `['.jsonl']`. */
  extensions: string[];
  /**
   * Reads one file. `options` are the target's. Returns undefined for a file of another kind.
   * What it throws is shown as a problem of that file, at the error's `line` if it has one.
   */
  read(text: string, about: { file: string; options: Partial<Options> }): FileFacts | undefined;
}
