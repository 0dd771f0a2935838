/** The closed list of reasons for which a result can be blocked. */
export const reasons = {
  skipped: {
    label: 'skipped',
    explanation: 'The runner skipped it.',
    remedy: 'Remove the cause of the skip, or explain it in the baseline.',
  },
  'not-testable': {
    label: 'not testable',
    explanation: 'The suite said that it could not test this.',
    remedy: 'Provide what the suite asks for, or explain it in the baseline.',
  },
  'not-run': {
    label: 'not run',
    explanation: 'A result was expected, and none was recorded.',
    remedy: 'Run the target with `verdicts run`, or record its results with `verdicts ingest`.',
  },
  'no-result': {
    label: 'no result',
    explanation: 'It was started, and left no result.',
    remedy: 'Find in the runner’s log why it wrote nothing, then run it again.',
  },
  'subject-unreachable': {
    label: 'subject unreachable',
    explanation: 'The subject did not start, went away, or did not speak the protocol.',
    remedy: 'Read the reason and the subject’s log, to tell a crash from a wrong command or URL.',
  },
  unauthorized: {
    label: 'unauthorized',
    explanation: 'The subject refused the suite’s credentials.',
    remedy: 'Give the target `headers` with credentials that the subject accepts.',
  },
  'rate-limited': {
    label: 'rate limited',
    explanation: 'The subject turned the request away because too many were sent.',
    remedy: 'Raise the limit for the suite’s credentials, or wait, then run it again.',
  },
  'timed-out': {
    label: 'timed out',
    explanation: 'No answer came within the time limit.',
    remedy: 'Find why it hangs, or raise the target’s `timeouts`.',
  },
  'missing-fixture': {
    label: 'missing fixture',
    explanation: 'The scenario needs a test fixture that the subject does not offer.',
    remedy: 'Add the fixture to a test build, or explain it in the baseline.',
  },
  'capability-not-declared': {
    label: 'capability not declared',
    explanation: 'The scenario needs an optional capability that the subject does not declare.',
    remedy: 'Implement and declare it, or explain it in the baseline.',
  },
  'version-not-served': {
    label: 'version not served',
    explanation: 'The subject does not speak the protocol version under test.',
    remedy: 'Serve that version, or take it out of the target’s `protocol`.',
  },
  'would-call-real-tool': {
    label: 'would call a real tool',
    explanation: 'The scenario would have run one of the subject’s real tools, so the call was held back.',
    remedy: 'If the tool is safe to run, name it in the target’s `allowTools`.',
  },
  'not-applicable': {
    label: 'not applicable',
    explanation: 'It has no meaning for this subject, version or transport.',
    remedy: 'Test in a setting where it applies, or explain it in the baseline.',
  },
  inconclusive: {
    label: 'inconclusive',
    explanation: 'The suite found no fault, but a broken subject would have got the same result.',
    remedy: 'Make the result that it depends on pass, then run it again.',
  },
  'needs-infrastructure': {
    label: 'needs infrastructure',
    explanation: 'Testing it needs a program or service that was not there.',
    remedy: 'Provide it where the suite runs, then run it again.',
  },
  'not-built': {
    label: 'not built',
    explanation: 'The capability is not implemented.',
    remedy: 'Build it, and tie it to scenarios that test it.',
  },
  'by-design': {
    label: 'left out by design',
    explanation: 'The maintainers leave this out on purpose.',
    remedy: 'None is planned.',
  },
  'no-suite': {
    label: 'no suite',
    explanation: 'No suite tests this.',
    remedy: 'Write or adopt a suite, and add it as a target.',
  },
  'no-evidence': {
    label: 'no evidence',
    explanation: 'The claim is tied to no result.',
    remedy: 'Give the claim `evidence`, or declare why it is `blocked`.',
  },
  stale: {
    label: 'stale',
    explanation: 'It passed when it last ran, but that run no longer describes the subject.',
    remedy: 'Run the target again.',
  },
} as const satisfies Record<string, { label: string; explanation: string; remedy: string }>;

export type ReasonCode = keyof typeof reasons;

export const reasonCodes = Object.keys(reasons) as [ReasonCode, ...ReasonCode[]];
