import type { Verdict } from './verdict.ts';

export type ChangeKind =
  'regressed' | 'vanished' | 'blocked-to-failed' | 'reason-changed' | 'fixed' | 'added';

/** One verdict that differs between two Reports, compared before staleness. */
export interface ResultChange {
  kind: ChangeKind;
  unit: 'claim' | 'scenario' | 'check';
  /** A claim's own verdict has no target; one of its cells has. */
  target?: string;
  claim?: string;
  scenario?: string;
  check?: string;
  before?: Verdict;
  after?: Verdict;
  /** What the suite says now. */
  message?: string;
}

/** A change to the rules and not to a result, such as a new baseline entry. */
export interface PolicyChange {
  kind: string;
  target?: string;
  claim?: string;
  message: string;
}

export interface Changes {
  /** What was compared with, as the user named it. */
  base: string;
  firstRun: boolean;
  /** Whether anything regressed, or a pass vanished. */
  regressed: boolean;
  results: ResultChange[];
  policy: PolicyChange[];
  staleness: { target: string; before: boolean; after: boolean }[];
}
