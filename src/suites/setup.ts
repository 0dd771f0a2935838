import type { ReasonCode } from '../model/reasons.ts';
import type { TargetReport } from '../model/report.ts';
import type { Reading } from '../model/run.ts';

/** The format whose `Setup` is used where the user names none. */
export const defaultFormat = 'mcp-spec';

/** A target as it will be written to verdicts.yaml. */
export type DraftTarget = Record<string, unknown> & {
  format: string;
  role?: string;
  protocol?: string | string[];
};

export interface DraftClaim {
  title: string;
  description?: string;
  evidence: object[];
}

/** What `init` will write. */
export interface Draft {
  targets: Record<string, DraftTarget>;
  /** When absent, there is one for each area of a suite's list, or one for each whole target. */
  claims?: DraftClaim[];
  /** Results to accept in the first baseline: those of these trials that are blocked for one of these reasons. */
  excused?: { trials: TargetReport[]; codes: ReasonCode[] };
  /** Scenarios that the first baseline requires to pass, so that the gate is red if they go missing. */
  required?: { target: string; scenario: string; reason: string }[];
}

export interface Question {
  /** The flag that answers it. */
  key: 'start' | 'stdio' | 'url' | 'command';
  message: string;
  placeholder: string;
  isOptional?: true;
}

/** Runs a target at one protocol version, and stores nothing. */
export type Trial = (
  name: string,
  target: DraftTarget,
  protocol: string,
) => Promise<Reading & { report: TargetReport }>;

/** What `init` asks and writes for a format. */
export interface Setup {
  /** Its own answers to "What is tested?", each with the questions that follow. */
  subjects?: Record<string, Question[]>;
  /** For a format with no `subjects`: asked in place of the usual question on its command. */
  questions?: Question[];
  /** `given` holds the flags. `isChosen` is false for the default format, where the user named none. */
  draft(given: DraftTarget, isChosen: boolean): Draft;
  /** Tries the subject, and fits the draft to it. `protocols` are those that the user named. */
  fit?(draft: Draft, trial: Trial, protocols: string[] | undefined): Promise<Draft>;
  /** Comments to write above its keys. */
  comments?: Record<string, string>;
}

/** A single version is not written as a list, so that the target's id gets no suffix. */
export function protocolSetting(protocols: string[]): string | string[] | undefined {
  return protocols.length === 1 ? protocols[0] : protocols;
}
