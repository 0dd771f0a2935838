import { commitHash, webUrl } from '../model/fields.ts';
import { valueAt } from '../util/value-at.ts';
import {
  addScenario,
  cleanName,
  noteStated,
  noteTime,
  retryOf,
  separator,
  testCheck,
  type Collector,
} from './reading/collector.ts';
import type { Format } from './format.ts';
import { runnerExitStatuses } from './reading/exit-statuses.ts';
import { readJsonReports, type Entry } from './reading/json-report.ts';
import { refuseUnusedSettings } from './reading/settings.ts';

const outcomes = {
  passed: 'success',
  failed: 'failure',
  skipped: 'untested',
  pending: 'untested',
  other: 'untested',
} as const;

const maxAttempts = 1000;

function attemptsOf(test: Entry) {
  const listed = test.value('retryAttempts');
  const failures = (Array.isArray(listed) ? listed : []).filter(
    (one) => valueAt(one, ['status']) === 'failed',
  );
  // Reporters differ on whether the list includes the last attempt.
  const retries =
    Math.min(Math.trunc(Number(test.text('retries'))), maxAttempts) ||
    failures.length ||
    Number(test.value('flaky') === true);
  const messages = failures.slice(0, retries).map((failure) => valueAt(failure, ['message']));
  return retryOf(
    messages.map((message) => (typeof message === 'string' ? message : undefined)),
    retries + 1,
  );
}

function entry(test: Entry, collector: Collector) {
  const name = cleanName(test.required('name')) || '(unnamed)';
  // A list of names, or in older files one text.
  const suite = (test.text('suite') ?? '').split('\n').map(cleanName).filter(Boolean).join(separator);
  const group = suite || cleanName(test.text('filePath')).replaceAll('\\', '/');
  const setting = cleanName([test.text('browser'), test.text('device')].join(' '));
  const outcome = test.meaning('status', outcomes);
  const message = outcome === 'success' ? undefined : test.text('message') || test.text('trace');
  const check = testCheck(outcome, test.required('status'), message);
  if (check.raw === 'other') {
    check.code = 'inconclusive';
    check.message ??= `The runner’s status is "${cleanName(test.text('rawStatus')) || 'other'}".`;
  }
  const inSetting = (id: string) => (setting ? `${id} [${setting}]` : id);
  const fullName = inSetting([group, name].filter(Boolean).join(separator));
  // `testId` outlasts a renaming, and tells apart tests that share a name.
  const testId = cleanName(test.text('testId'));
  addScenario(collector, {
    id: testId ? inSetting(testId) : fullName,
    title: testId ? fullName : undefined,
    group: group || undefined,
    checks: [check],
    retry: attemptsOf(test),
  });
}

function header(top: Entry, collector: Collector) {
  const stated = (field: string) => cleanName(top.text(`results.${field}`)) || undefined;
  const start = top.value('results.summary.start');
  // CTRF asks for milliseconds, and several reporters write seconds.
  const time = typeof start === 'number' && (start < 1e11 ? start * 1000 : start);
  noteTime(collector, time || top.text('timestamp'));
  const [tool, version] = [stated('tool.name'), stated('environment.appVersion')];
  if (tool) noteStated(collector, 'suite', { name: tool, version: stated('tool.version') });
  noteStated(collector, 'runner', tool?.toLowerCase());
  if (version) noteStated(collector, 'subject', { name: stated('environment.appName'), version });
  noteStated(collector, 'commit', stated('environment.commit')?.match(commitHash)?.[0]);
  noteStated(collector, 'ci', webUrl.safeParse(stated('environment.buildUrl')).data);
  noteStated(collector, 'platform', stated('environment.osPlatform'));
}

export default {
  read: (paths) =>
    readJsonReports(paths, {
      expected: 'a CTRF report',
      list: 'results.tests',
      totals: {
        tests: ['results.summary.tests'],
        failures: ['results.summary.failed'],
        skips: ['skipped', 'pending', 'other'].map((key) => `results.summary.${key}`),
      },
      entry,
      header,
    }),
  validate: refuseUnusedSettings,
  exitStatuses: runnerExitStatuses,
} satisfies Format;
