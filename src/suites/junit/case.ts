import type { CheckFact, ScenarioFact } from '../../model/facts.ts';
import { retryOf, testCheck } from '../reading/collector.ts';

type Outcome = CheckFact['outcome'];

/** A status word or a result element of one `<testcase>`. */
export interface CaseResult {
  word: string;
  /** `attempt` is a failure before the last attempt. */
  outcome: Outcome | 'attempt';
  message?: string;
  text?: string;
}

function table<Meaning extends string>(words: Partial<Record<Meaning, string>>): Map<string, Meaning> {
  const rows = Object.entries(words) as [Meaning, string][];
  return new Map(rows.flatMap(([meaning, list]) => list.split(' ').map((word) => [word, meaning] as const)));
}

export const resultElements = table<CaseResult['outcome']>({
  failure: 'failure error',
  warning: 'warning',
  untested: 'skipped ignored',
  attempt: 'flakyFailure flakyError rerunFailure rerunError rerun',
});

/** Values of the `status` and `result` attributes, in lower case and without `_` or `-`. */
export const statusWords = table<Outcome>({
  success: 'run completed pass passed success successful succeeded ok',
  failure:
    'fail failed failure error errored hookerror cleanuperror broken panicked timeout timedout aborted interrupted',
  warning: 'warning',
  untested:
    'skip skipped disabled notrun notexecuted pending ignored suppressed filtered untested undefined todo cancelled canceled incomplete inconclusive',
});

const rank = { attempt: -1, info: 0, success: 0, untested: 1, warning: 2, failure: 3 };

function wordsOf({ message, text }: CaseResult): string | undefined {
  const body = text?.trim();
  if (!message || !body) return message || body;
  return body.includes(message) ? body : `${message}\n${body}`;
}

/** The worst of a case's results, with the messages of all that have that outcome. */
export function judgeCase(results: CaseResult[]): Pick<ScenarioFact, 'checks' | 'retry'> {
  if (results.length === 0) return { checks: [testCheck('success', 'passed')] };
  let worst: CaseResult = { word: 'passed', outcome: 'success' };
  // On a tie the later one wins, since an element has a message and an attribute has none.
  for (const result of results) if (rank[result.outcome] >= rank[worst.outcome]) worst = result;
  const { outcome, word } = worst;
  const wordsFor = (wanted: string) => results.filter((result) => result.outcome === wanted).map(wordsOf);
  const check = testCheck(outcome as Outcome, word, wordsFor(outcome).filter(Boolean).join('\n'));
  return { checks: [check], retry: retryOf(wordsFor('attempt')) };
}
