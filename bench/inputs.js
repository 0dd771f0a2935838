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

const verbs = ['parses', 'rejects', 'streams', 'retries', 'encodes', 'resumes', 'cancels'];
const things = ['a_header', 'an_empty_body', 'large_frames', 'the_handshake', 'unicode_names'];

function testCase(index, suite, { failEvery, messageLines, shift }) {
  const name = `test_${verbs[index % 7]}_${things[index % 5]}_${index}`;
  const start = `<testcase classname="${suite}" name="${name}" time="0.0${index % 97}"`;
  if ((index + shift) % failEvery === 0) {
    const trace = Array.from(
      { length: messageLines },
      (_, line) => `  at step${line} (src/module_${index % 89}.py:${line + index})`,
    );
    return `${start}><failure message="expected ${index}, got ${index + 1}">${trace.join('\n')}</failure></testcase>`;
  }
  return index % 33 === 1 ? `${start}><skipped message="needs a database"/></testcase>` : `${start}/>`;
}

/** JUnit files by path. By default 5% of cases fail and 3% are skipped, in suites of 50 and files of 1,000. */
export function junitFiles(
  cases,
  { perFile = 1000, perSuite = 50, failEvery = 20, messageLines = 5, shift = 0 } = {},
) {
  const files = {};
  for (let first = 0; first < cases; first += perFile) {
    const lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>'];
    const last = Math.min(cases, first + perFile);
    for (let start = first; start < last; start += perSuite) {
      const suite = `tests.area_${start % 13}.Suite${start}`;
      const end = Math.min(last, start + perSuite);
      lines.push(`<testsuite name="${suite}" tests="${end - start}">`);
      for (let index = start; index < end; index++)
        lines.push(testCase(index, suite, { failEvery, messageLines, shift }));
      lines.push('</testsuite>');
    }
    files[`junit/TEST-${first}.xml`] = `${lines.join('\n')}\n</testsuites>\n`;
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
