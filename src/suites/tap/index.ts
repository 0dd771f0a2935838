import { parse as parsePath } from 'node:path';
import type { Result } from 'tap-parser';
import type { CheckFact } from '../../model/facts.ts';
import { omissionReason, type Omission } from '../../model/omission.ts';
import { valueAt } from '../../util/value-at.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import {
  addScenario,
  cleanName,
  gapCheck,
  noteOmission,
  numbering,
  separator,
  testCheck,
  type Collector,
} from '../reading/collector.ts';
import { comparisonLines } from '../reading/comparison.ts';
import { countChecks } from '../reading/exit-statuses.ts';
import type { Format } from '../format.ts';
import { NotAReport, readReports, type ReportFile } from '../reading/reports.ts';
import { refuseUnusedSettings } from '../reading/settings.ts';
import { parseTap, type TapStream } from './parse.ts';

/** A test point with its subtests, or a missing test. `isNamed` is false where the stream gave no name. */
interface Row {
  name: string;
  isNamed?: boolean;
  checks: CheckFact[];
}

type Point = TapStream['points'][number];

const maxMissingRows = 1000;

function diagnosis({ diag }: Result): string {
  const field = (...path: string[]) => {
    const value = valueAt(diag, path);
    return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
  };
  const either = (...keys: string[]) =>
    keys.map((key) => valueAt(diag, [key])).find((value) => value !== undefined);
  const labelled = comparisonLines(either('expected', 'wanted', 'expect'), either('actual', 'found', 'got'));
  const summary = field('message') ?? field('error') ?? field('error', 'message');
  return [summary, ...labelled, field('diff')].filter(Boolean).join('\n');
}

function ownCheck({ result, comments }: Point): CheckFact {
  const word = result.ok ? 'ok' : 'not ok';
  const directive = result.skip || result.todo;
  if (!directive)
    return result.ok
      ? testCheck('success', word)
      : testCheck('failure', word, diagnosis(result) || comments?.join(''));
  const reason = directive === true ? undefined : directive.replace(/^:/, '');
  return testCheck('untested', `${word} # ${result.skip ? 'SKIP' : 'TODO'}`, reason);
}

function checksOf(point: Point): CheckFact[] {
  const { result, subtest } = point;
  const own = ownCheck(point);
  if (!subtest) {
    const isEmptySuite = own.outcome === 'success' && valueAt(result.diag, ['type']) === 'suite';
    return [isEmptySuite ? gapCheck({ code: 'no-result', detail: 'The suite holds no test.' }) : own];
  }
  if (own.outcome === 'untested') return [own];
  const inner = flatten(subtest);
  // The line that closes a subtest is a summary. It is a check only if it fails and nothing inside it did.
  const isOwnFailure = own.outcome === 'failure' && !inner.some(({ outcome }) => outcome === 'failure');
  return isOwnFailure ? [...inner, { ...own, id: '(whole test)' }] : inner;
}

function flatten(subtest: TapStream): CheckFact[] {
  return rowsOf(subtest).flatMap(({ name, checks }) =>
    checks.map((check) => ({
      ...check,
      id: check.id === 'test' && checks.length === 1 ? name : name + separator + check.id,
    })),
  );
}

/** The sign that a stream lacks results, if there is one. */
function omissionOf({ points, plan, unclosed, bailOut, misplaced }: TapStream): Omission | undefined {
  if (bailOut !== undefined) return { kind: 'bail-out', text: bailOut };
  if (!plan) return { kind: 'no-plan' };
  const [stated, found] = [plan.end - plan.start + 1, points.length + (unclosed ? 1 : 0)];
  if (found < stated) return { kind: 'tests-missing', stated, found };
  const fault = misplaced ?? points.find(({ result }) => result.tapError)?.result.tapError ?? undefined;
  if (fault || found > stated) return { kind: 'outside-plan', text: fault };
  return unclosed && { kind: 'interrupted' };
}

/** Placeholder rows for the tests that a stream lacks. */
function missingRows(stream: TapStream): Row[] {
  const { points, plan, unclosed } = stream;
  const row = (name: string, reason: RecordedReason) => ({ name, checks: [gapCheck(reason)] });
  const omission = omissionOf(stream);
  if (!omission) {
    const detail = plan?.comment.replace(/^skip\S*\s*/i, '') || 'The plan holds no test.';
    return points.length > 0 ? [] : [row('(plan)', { code: 'skipped', detail })];
  }
  const reason = omissionReason(omission);
  const planned = plan ? plan.end - plan.start + 1 : 0;
  const missing = planned - points.length - (unclosed ? 1 : 0);
  if (missing > maxMissingRows) return [row('(missing tests)', reason)];
  if (plan && missing > 0) {
    const seen = new Set(points.map(({ result }, index) => result.id || index + 1));
    const absent = Array.from({ length: planned }, (_, index) => plan.start + index).filter(
      (id) => !seen.has(id),
    );
    return absent.slice(-missing).map((id) => row(`test ${id}`, reason));
  }
  return omission.kind === 'interrupted'
    ? []
    : [row(omission.kind === 'bail-out' ? '(bail-out)' : '(plan)', reason)];
}

function rowsOf(stream: TapStream): Row[] {
  const rows: Row[] = stream.points.map((point, index) => {
    const { result, subtest } = point;
    const name = cleanName(result.name.replace(/^Subtest: /, '')) || cleanName(subtest?.name);
    return {
      name: name || `test ${result.id || index + 1}`,
      isNamed: Boolean(name),
      checks: checksOf(point),
    };
  });
  if (stream.unclosed) {
    const name = cleanName(stream.unclosed.name);
    const end = gapCheck(
      { code: 'no-result', detail: 'The subtest never reported its own result.' },
      '(whole test)',
    );
    rows.push({
      name: name || `test ${rows.length + 1}`,
      isNamed: Boolean(name),
      checks: [...flatten(stream.unclosed), end],
    });
  }
  const numbered = numbering();
  return rows.concat(missingRows(stream)).map((row) => ({ ...row, name: numbered(row.name) }));
}

function parse({ file, text, isAlone }: ReportFile, collector: Collector) {
  const streams = parseTap(text());
  if (streams.length === 0) {
    const hint = 'TAP has a plan such as "1..3", and lines that start with "ok" or "not ok".';
    throw new NotAReport({ file, line: 1, message: 'not TAP: there is no plan and no test point', hint });
  }
  for (const omission of streams.map(omissionOf)) if (omission) noteOmission(collector, omission);
  const group = isAlone ? undefined : cleanName(parsePath(file).name);
  for (const { name, isNamed, checks } of streams.flatMap(rowsOf)) {
    addScenario(collector, { id: group && !isNamed ? group + separator + name : name, group, checks });
  }
}

export default {
  read: (paths) => readReports(paths, { extensions: ['.tap', '.t'], parse }),
  validate: refuseUnusedSettings,
  // Perl's Test::More and Mocha exit with the number of failures. Test::More counts only top-level tests.
  exitStatuses(facts) {
    const failed = facts.scenarios.filter(({ checks }) =>
      checks.some(({ outcome }) => outcome === 'failure'),
    );
    return failed.length > 0 ? [1, Math.min(failed.length, 254), countChecks(facts, 'failure')] : [];
  },
} satisfies Format;
