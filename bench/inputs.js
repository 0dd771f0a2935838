import { hash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const scratch = mkdtempSync(join(tmpdir(), 'verdicts-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export const makeFolder = (files = {}) => writeFiles(mkdtempSync(join(scratch, 'case-')), files);

export function remove(folder, ...paths) {
  for (const path of paths) rmSync(join(folder, path), { recursive: true, force: true });
}

/** A seeded source of numbers from 0 up to 1, so that every run measures the same input. */
function seeded(seed) {
  let count = 0;
  return () => hash('sha256', `${seed}:${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

/** A whole number from `least` to `most`. Small ones are the more common, as with real files and suites. */
const skewed = (random, least, most) => Math.round(least * (most / least) ** random());
const pick = (random, list) => list[Math.floor(random() * list.length)];

const verbs = ['parses', 'rejects', 'streams', 'retries', 'encodes', 'resumes', 'cancels'];
const things = ['a_header', 'an_empty_body', 'large_frames', 'the_handshake', 'unicode_names'];

function failure(random, index, traceLines) {
  const trace = Array.from(
    { length: skewed(random, ...traceLines) },
    () => `  at ${pick(random, verbs)} (src/module_${skewed(random, 1, 90)}.py:${skewed(random, 1, 900)})`,
  );
  return `<failure message="expected ${index}, got ${index + 1}">${trace.join('\n')}</failure>`;
}

/**
 * JUnit files by path. By default a file holds 3 to 2,000 cases in suites of 3 to 200; 6% fail with traces of 3 to 40
 * lines, and 3% are skipped. Another `run` has the same cases, with other outcomes.
 */
export function junitFiles(
  cases,
  { perFile = [3, 2000], perSuite = [3, 200], failing = 0.06, traceLines = [3, 40], run = 0 } = {},
) {
  const layout = seeded('layout');
  const outcomes = seeded(`run ${run}`);
  function testCase(index, suite) {
    const name = `test_${pick(layout, verbs)}_${pick(layout, things)}_${index}`;
    const start = `<testcase classname="${suite}" name="${name}" time="${skewed(layout, 1, 4000) / 1000}"`;
    const draw = outcomes();
    if (draw < failing) return `${start}>${failure(outcomes, index, traceLines)}</testcase>`;
    return draw < failing + 0.03 ? `${start}><skipped message="needs a database"/></testcase>` : `${start}/>`;
  }
  const files = {};
  for (let index = 0; index < cases;) {
    const path = `junit/TEST-${index}.xml`;
    const lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>'];
    const last = Math.min(cases, index + skewed(layout, ...perFile));
    while (index < last) {
      const suite = `tests.area_${skewed(layout, 1, 30)}.Suite${index}`;
      const end = Math.min(last, index + skewed(layout, ...perSuite));
      lines.push(`<testsuite name="${suite}" tests="${end - index}">`);
      while (index < end) lines.push(testCase(index++, suite));
      lines.push('</testsuite>');
    }
    files[path] = `${lines.join('\n')}\n</testsuites>\n`;
  }
  return files;
}

export function junitProject(cases, shape, files = {}) {
  return makeFolder({
    'verdicts.yaml': 'targets:\n  unit: { format: junit }\n',
    'README.md': '<!-- verdicts:start ::overview -->\n<!-- verdicts:end -->\n',
    ...junitFiles(cases, shape),
    ...files,
  });
}
