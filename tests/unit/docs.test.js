import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { baselineClasses, baselineEntrySchema } from '../../src/model/baseline.ts';
import { claimSchema, selectorSchema } from '../../src/model/claims.ts';
import { configSchema } from '../../src/model/config.ts';
import { gateCauses } from '../../src/model/gate.ts';
import { reasons } from '../../src/model/reasons.ts';
import { allFormats, targetSchema } from '../../src/suites/index.ts';
import { loadProject } from '../../src/config/load.ts';
import { makeFolder, repository } from '../support/cli.js';

const read = (path) => readFileSync(join(repository, path), 'utf8');
const pages = readdirSync(join(repository, 'docs')).filter((name) => name.endsWith('.md'));

/** The table rows of a section, by the code in their first cell. */
function rowsOf(page, heading) {
  const section = read(`docs/${page}`)
    .split(/^##? /m)
    .find((text) => text.startsWith(heading));
  const rows = [...section.matchAll(/^\| `([^`]+)` +\|(.*)\|$/gm)];
  return Object.fromEntries(rows.map(([, key, cells]) => [key, cells.split('|').map((cell) => cell.trim())]));
}

test.each([
  ['configuration.md', 'Project', configSchema],
  ['configuration.md', 'Targets', targetSchema(...(await allFormats()).values())],
  ['claims.md', 'Claims', claimSchema],
  ['claims.md', 'Selectors', selectorSchema],
  ['gate.md', 'The baseline', baselineEntrySchema],
])('%s lists exactly the keys of %s', (page, heading, schema) => {
  expect(Object.keys(rowsOf(page, heading)).sort()).toEqual(Object.keys(schema.shape).sort());
});

test.each([
  ['verdicts.md', 'Reason codes', reasons, 'explanation'],
  ['gate.md', 'What turns the gate red', gateCauses, 'title'],
])('%s gives the product’s own words under %s', (page, heading, table, meaning) => {
  const rows = Object.entries(table).map(([code, entry]) => [code, [entry[meaning], entry.remedy]]);
  expect(rowsOf(page, heading)).toEqual(Object.fromEntries(rows));
});

test('gate.md lists the baseline classes', () => {
  expect(rowsOf('gate.md', 'The baseline').class[0].match(/(?<=`)[a-z-]+(?=`)/g)).toEqual([
    ...baselineClasses,
  ]);
});

test('the examples of settings, claims and baseline make a valid project', async () => {
  const example = (page) => /```yaml\n(.*?)```/s.exec(read(`docs/${page}`))[1];
  const files = {
    'verdicts.yaml': example('configuration.md'),
    'content/claims.yaml': example('claims.md'),
    'content/baseline.yaml': example('gate.md'),
  };
  const { targets, claims, baseline } = await loadProject(makeFolder(files));
  expect([targets.length, claims.length, baseline.length]).toEqual([3, 3, 1]);
});

test('the README lists every page', () => {
  expect(pages.filter((page) => !read('README.md').includes(`(docs/${page})`))).toEqual([]);
});

test.each(['README.md', ...pages.map((page) => `docs/${page}`)])('the links of %s lead somewhere', (page) => {
  const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    if (!existsSync(join(repository, file))) return true;
    const slugOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .trim()
        .replaceAll(' ', '-');
    return (
      anchor &&
      !read(file)
        .match(/^#+ .*/gm)
        .map(slugOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
