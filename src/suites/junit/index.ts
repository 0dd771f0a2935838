import { omissionReason } from '../../model/omission.ts';
import { oneLine } from '../../util/printable.ts';
import { InputError, type Place } from '../../util/problem.ts';
import {
  addScenario,
  gapCheck,
  noteOmission,
  noteStated,
  noteTime,
  noteTotals,
  numbering,
  type Collector,
  type Totals,
} from '../reading/collector.ts';
import { runnerExitStatuses } from '../reading/exit-statuses.ts';
import type { Format } from '../format.ts';
import { judgeCase, resultElements, statusWords, type CaseResult } from './case.ts';
import { caseNamer, partName, suiteName } from './names.ts';
import { NotAReport, readReports, type ReportFile } from '../reading/reports.ts';
import { refuseUnusedSettings } from '../reading/settings.ts';
import { visitXml, type Attributes } from '../reading/xml.ts';

/** An open element. Those inside a case or a suite add their results to it. */
type Element =
  | { kind: 'suite'; suite: Suite; stated: Totals; before: Totals; results: CaseResult[] }
  | { kind: 'case'; suite: Suite; className: string; name: string; results: CaseResult[] }
  | { kind: 'result'; suite: Suite; result: CaseResult }
  | { kind: 'other'; suite: Suite };

interface Suite {
  path: string[];
  /** Cached by class name, since a class may have thousands of cases. */
  classes: Map<string, { nameCase: ReturnType<typeof caseNamer>; key: string }>;
}

type Identify = (id: string, key: string) => string;

/** Cases of different suites or classes stay apart, even where their shortened ids are the same. */
function identifier(): Identify {
  const firstKeys = new Map<string, string>();
  const others = new Map<string, string>();
  const numbered = numbering();
  return (id, key) => {
    const first = firstKeys.get(id);
    if (first === undefined) firstKeys.set(id, key);
    if (first === undefined || first === key) return id;
    let other = others.get(`${id}\n${key}`) ?? id;
    while (firstKeys.has(other)) other = numbered(id);
    others.set(`${id}\n${key}`, other);
    return other;
  };
}

const unnamed = '(unnamed)';

/** What pytest writes in place of the tests that it could not load or run. */
const pytestErrors = ['collection failure', 'internal error'];

/** The runner that wrote a suite, for those whose exit statuses are unusual. */
function runnerOf({ name = '', hostname }: Attributes): string | undefined {
  if (hostname === 'tbd') return 'catch2';
  if (name === '(empty)') return 'ctest';
  if (/phpunit\.(?:dist\.)?xml|^CLI Arguments$/.test(name)) return 'phpunit';
  return /^(nextest)-run$|^(mocha) tests$/.exec(name.toLowerCase())?.slice(1).join('');
}

function statusesOf({ status, result, ignored }: Attributes, place: () => Place): CaseResult[] {
  const results: CaseResult[] = [];
  for (const word of [status, result, ignored === 'true' && 'ignored']) {
    if (!word) continue;
    const outcome = statusWords.get(word.toLowerCase().replace(/[ _-]/g, ''));
    if (outcome) results.push({ word, outcome });
    else {
      const hint = 'Known words include passed, failed, error, skipped, disabled and notrun.';
      throw new InputError({ ...place(), message: `unknown status "${oneLine(word, 80)}"`, hint });
    }
  }
  return results;
}

function parse(report: ReportFile, collector: Collector, identify: Identify) {
  const open: Element[] = [];
  const atStart = { ...collector.found };

  function add(suite: Suite, className: string, name: string, results: CaseResult[]) {
    let names = suite.classes.get(className);
    if (!names) {
      names = {
        nameCase: caseNamer(suite.path, className),
        key: [...suite.path, className].join('\n'),
      };
      suite.classes.set(className, names);
    }
    const { id, group } = names.nameCase(name);
    const { checks, retry } = judgeCase(results);
    addScenario(collector, { id: identify(id, names.key), group, checks, retry });
    if (results.length === 0) return;
    // Totals may count each result element, and a case with several becomes one check.
    const count = (outcome: CaseResult['outcome']) =>
      results.filter(({ word }) => resultElements.get(word) === outcome).length;
    collector.found.failures += Math.max(0, count('failure') - 1);
    collector.found.skips += Math.max(
      0,
      count('untested') - (count('failure') + count('warning') > 0 ? 0 : 1),
    );
  }

  function enter(tag: string, attributes: Attributes, place: () => Place): Element {
    const parent = open.at(-1);
    const outer = parent?.suite ?? { path: [], classes: new Map() };
    if (tag === 'testsuite' || tag === 'testsuites') {
      noteTime(collector, attributes.timestamp);
      noteStated(collector, 'runner', runnerOf(attributes));
      const { name } = attributes;
      const suite =
        tag === 'testsuite' ? { path: [...outer.path, suiteName(name)], classes: new Map() } : outer;
      const total = (key: string) => Number(attributes[key]) || 0;
      const stated = {
        tests: total('tests'),
        failures: total('failures') + total('errors'),
        skips: total('skipped'),
      };
      return { kind: 'suite', suite, stated, before: { ...collector.found }, results: [] };
    }
    if (!parent) {
      const message = `not a JUnit report: it starts with <${oneLine(tag, 80)}>`;
      const problem = {
        ...place(),
        message,
        hint: 'A JUnit report starts with <testsuites> or <testsuite>.',
      };
      throw collector.found.tests > atStart.tests ? new InputError(problem) : new NotAReport(problem);
    }
    if (tag === 'testcase') {
      const className = partName(attributes.classname ?? attributes.class);
      // node:test escapes quotes twice.
      const written = className === 'test' ? attributes.name?.replaceAll('&quot;', '"') : attributes.name;
      const name = partName(written);
      return { kind: 'case', suite: outer, className, name, results: statusesOf(attributes, place) };
    }
    const outcome = resultElements.get(tag);
    if (!outcome || !('results' in parent)) return { kind: 'other', suite: outer };
    const { type, message = '' } = attributes;
    if (tag === 'error' && pytestErrors.includes(message))
      noteOmission(collector, {
        kind: 'runner-error',
        text: `${message} in ${'name' in parent ? parent.name : ''}`,
      });
    // With no reason given, only the type tells a to-do or an expected failure from a skip.
    const isBare = outcome === 'untested' && /^(?:true)?$/.test(message);
    const result = { word: tag, outcome, message: (isBare ? type : message)?.trim() };
    parent.results.push(result);
    return { kind: 'result', suite: outer, result };
  }

  function leave(element: Element | undefined) {
    if (element?.kind === 'case') {
      const { suite, className, name, results } = element;
      // pytest writes a bare <testcase/> for the test that it was stopped in.
      if (!name && !className && results.length === 0) noteOmission(collector, { kind: 'interrupted' });
      else add(suite, className, name || unnamed, results);
    }
    if (element?.kind !== 'suite') return;
    if (element.results.length > 0) add(element.suite, '', '(suite)', element.results);
    noteTotals(collector, element.stated, element.before);
  }

  visitXml(report, {
    open: (tag, attributes, place) => void open.push(enter(tag, attributes, place)),
    close: () => leave(open.pop()),
    text(text) {
      const element = open.at(-1);
      if (element?.kind === 'result') element.result.text = (element.result.text ?? '') + text;
    },
    comment(text) {
      // Only in these totals does node:test show that a test failed after its subtests had passed.
      const count = open.length === 1 && /^ (?:fail|cancelled) (\d+) $/.exec(text)?.[1];
      // The number includes each test around a failed subtest, so it only shows that something failed.
      if (count) noteTotals(collector, { tests: 0, failures: Math.min(Number(count), 1), skips: 0 }, atStart);
    },
  });
}

export default {
  read(paths) {
    const identify = identifier();
    return readReports(paths, {
      extensions: ['.xml', '.junit'],
      parse: (report, collector) => parse(report, collector, identify),
    });
  },
  validate: refuseUnusedSettings,
  exitStatuses: runnerExitStatuses,
  // Version 0.1.0 stored the bare <testcase/> of an interrupted pytest as a pass.
  interpret: ({ scenarios }) =>
    scenarios.map((scenario) =>
      scenario.id === unnamed && scenario.checks.every(({ outcome }) => outcome === 'success')
        ? { ...scenario, checks: [gapCheck(omissionReason({ kind: 'interrupted' }))] }
        : scenario,
    ),
} satisfies Format;
