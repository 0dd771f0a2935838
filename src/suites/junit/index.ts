import { oneLine } from '../../util/printable.ts';
import { InputError, type Place } from '../../util/problem.ts';
import { addScenario, gapCheck, noteTime, numbering, type Collector } from '../reading/collector.ts';
import type { Format } from '../format.ts';
import { judgeCase, resultElements, statusWords, type CaseResult } from './junit-case.ts';
import { caseNamer, partName, suiteName } from './junit-names.ts';
import { NotAReport, readReports, type ReportFile } from '../reading/reports.ts';
import { idleSettings } from '../reading/settings.ts';
import { visitXml, type Attributes } from '../reading/xml.ts';

/** An open element. Those inside a case or a suite add their results to it. */
type Element =
  | { kind: 'suite'; suite: Suite; promised: number; foundBefore: number; results: CaseResult[] }
  | { kind: 'case'; suite: Suite; className: string; name: string; results: CaseResult[] }
  | { kind: 'result'; suite: Suite; result: CaseResult }
  | { kind: 'other'; suite: Suite };

interface Suite {
  path: string[];
  /** By class. Cases that share one share the work of naming. */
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
  let found = 0;
  let showsFailure = false;
  let countsFailure = false;

  function add(suite: Suite, className: string, name: string, judged: ReturnType<typeof judgeCase>) {
    let names = suite.classes.get(className);
    if (!names) {
      names = {
        nameCase: caseNamer(suite.path, className),
        key: [...suite.path, className].join('\n'),
      };
      suite.classes.set(className, names);
    }
    const { id, group } = names.nameCase(name);
    addScenario(collector, {
      id: identify(id, names.key),
      group,
      checks: judged.checks,
      retry: judged.retry,
    });
    found++;
    showsFailure ||= judged.retry !== undefined || judged.checks[0]?.outcome === 'failure';
  }

  function enter(tag: string, attributes: Attributes, place: () => Place): Element {
    const parent = open.at(-1);
    const outer = parent?.suite ?? { path: [], classes: new Map() };
    if (tag === 'testsuite' || tag === 'testsuites') {
      noteTime(collector, attributes.timestamp);
      const { name, tests, failures, errors } = attributes;
      const suite =
        tag === 'testsuite' ? { path: [...outer.path, suiteName(name)], classes: new Map() } : outer;
      const failed = (Number(failures) || 0) + (Number(errors) || 0);
      const promised = Math.max(Number(tests) || 0, failed);
      countsFailure ||= failed > 0;
      return { kind: 'suite', suite, promised, foundBefore: found, results: [] };
    }
    if (!parent) {
      const message = `not a JUnit report: it starts with <${oneLine(tag, 80)}>`;
      const problem = {
        ...place(),
        message,
        hint: 'A JUnit report starts with <testsuites> or <testsuite>.',
      };
      throw found > 0 ? new InputError(problem) : new NotAReport(problem);
    }
    if (tag === 'testcase') {
      const className = partName(attributes.classname ?? attributes.class);
      // node:test escapes quotes twice.
      const written = className === 'test' ? attributes.name?.replaceAll('&quot;', '"') : attributes.name;
      const name = partName(written) || '(unnamed)';
      return { kind: 'case', suite: outer, className, name, results: statusesOf(attributes, place) };
    }
    const outcome = resultElements.get(tag);
    if (!outcome || !('results' in parent)) return { kind: 'other', suite: outer };
    const { type, message = '' } = attributes;
    // With no reason given, only the type tells a to-do or an expected failure from a skip.
    const isBare = outcome === 'untested' && /^(?:true)?$/.test(message);
    const result = { word: tag, outcome, message: (isBare ? type : message)?.trim() };
    parent.results.push(result);
    return { kind: 'result', suite: outer, result };
  }

  function leave(element: Element | undefined) {
    if (element?.kind === 'case')
      add(element.suite, element.className, element.name, judgeCase(element.results));
    if (element?.kind !== 'suite') return;
    const { suite, results, promised, foundBefore } = element;
    if (results.length > 0) add(suite, '', '(suite)', judgeCase(results));
    if (promised === 0 || found > foundBefore) return;
    const detail = `The report’s totals promise ${promised} ${promised === 1 ? 'case' : 'cases'} here, and it holds none.`;
    add(suite, '', '(missing cases)', { checks: [gapCheck({ code: 'no-result', detail })] });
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
      const suite = open.length === 1 ? open[0]?.suite : undefined;
      if (!suite || showsFailure || !/^ (?:fail|cancelled) [1-9]\d* $/.test(text)) return;
      const detail = `The runner’s totals say "${text.trim()}", and no case shows it.`;
      add(suite, '', '(missing cases)', { checks: [gapCheck({ code: 'no-result', detail })] });
    },
  });
  if (countsFailure && !showsFailure && found > 0) {
    collector.notices.add('The totals of a report count a failure that none of its cases shows.');
  }
}

export default {
  read(paths) {
    const identify = identifier();
    return readReports(paths, {
      extensions: ['.xml', '.junit'],
      parse: (report, collector) => parse(report, collector, identify),
    });
  },
  validate: idleSettings,
} satisfies Format;
