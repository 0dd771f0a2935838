import {
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { safeName } from '../../../src/util/names.ts';
import { removeLeftovers } from '../../../src/store/scratch.ts';
import { listRuns, readRun } from '../../../src/store/read.ts';
import { writeRun } from '../../../src/store/write.ts';
import { makeFolder } from '../../support/cli.js';
import { scenariosOf } from '../../support/project.js';

const currentRun = (results, target) => readRun(listRuns(results, target).at(-1));

function store(
  results,
  startedAt = '2027-01-01T00:00:00.000Z',
  { word = 'fail', target = 'unit', path = 'evidence/a.json' } = {},
) {
  return writeRun(results, {
    target,
    provenance: { origin: 'ingest', resultFormat: 'junit', startedAt, timeSource: 'flag' },
    facts: { scenarios: scenariosOf({ a: word }) },
    evidence: [{ path, text: '[\n"FAILURE"\n]\n' }],
  });
}

const edit = (file, change) => writeFileSync(file, change(readFileSync(file, 'utf8')));

test('a run reads back as it was written', () => {
  const results = makeFolder();
  const written = store(results);
  expect(written.id).toMatch(/^2027-01-01T00-00-00-000Z-[0-9a-f]{12}$/);
  expect(currentRun(results, 'unit')).toEqual(written);
  expect(readdirSync(results)).toEqual(['unit']);
});

test('the current run is the newest by execution, then by when it was recorded', async () => {
  const results = makeFolder();
  for (const word of ['pass', 'fail', 'skip', 'warn', 'pass']) {
    await new Promise((resolve) => setTimeout(resolve, 3));
    const newest = store(results, '2027-01-02T00:00:00Z', { word });
    store(results, '2027-01-01T00:00:00Z', { word });
    expect(currentRun(results, 'unit').id).toBe(newest.id);
  }
});

test('runs merge by copying folders', () => {
  const [one, other] = [makeFolder(), makeFolder()];
  const ids = [store(one).id, store(other, '2027-02-01T00:00:00Z').id];
  cpSync(other, one, { recursive: true });
  expect(listRuns(one, 'unit')).toEqual(ids.map((id) => join(one, 'unit', id)));
});

test('what a killed writer left is removed once nobody can still be writing it', () => {
  const results = makeFolder({ '.partial-old000/run/facts.json': '', '.partial-young0/run/facts.json': '' });
  utimesSync(join(results, '.partial-old000'), 0, 0);
  removeLeftovers(results);
  expect(readdirSync(results)).toEqual(['.partial-young0']);
});

describe('integrity', () => {
  test.each([
    ['run.json', (text) => text.replace('ingest', 'run')],
    ['run.json', (text) => text.slice(0, 40)],
    ['facts.json', (text) => text.replace('failure', 'success')],
    ['evidence/a.json', (text) => text.replace('FAILURE', 'SUCCESS')],
  ])('an edit of %s is an error that names it', (file, change) => {
    const results = makeFolder();
    const { folder, id } = store(results);
    edit(join(folder, file), change);
    expect(() => currentRun(results, 'unit')).toThrow(new RegExp(`${id}/${file}: .*digest`));
  });

  test('line-ending conversion is no edit', () => {
    const results = makeFolder();
    const { folder, facts } = store(results);
    for (const file of ['run.json', 'facts.json', 'evidence/a.json'])
      edit(join(folder, file), (text) => text.replaceAll('\n', '\r\n'));
    expect(currentRun(results, 'unit').facts).toEqual(facts);
  });

  test.each([
    ['losing its run.json', (folder) => rmSync(join(folder, 'run.json'))],
    ['being renamed', (folder) => renameSync(folder, join(dirname(folder), 'bad-run'))],
    ['being dated back', (folder) => renameSync(folder, folder.replace('2027-02', '2020-02'))],
  ])('a newer failure does not give way to an older pass by %s', (_, damage) => {
    const results = makeFolder();
    store(results, '2019-01-01T00:00:00Z', { word: 'pass' });
    damage(store(results, '2027-02-01T00:00:00Z').folder);
    expect(() => currentRun(results, 'unit')).toThrow(/run\.json/);
  });

  test('evidence that is a link is refused', () => {
    const results = makeFolder();
    const file = join(store(results).folder, 'evidence/a.json');
    renameSync(file, join(results, 'moved'));
    symlinkSync(join(results, 'moved'), file);
    expect(() => currentRun(results, 'unit')).toThrow(/a\.json: is missing/);
  });

  test('a newer stored format is refused by name', () => {
    const results = makeFolder();
    edit(join(store(results).folder, 'run.json'), (text) => text.replace('"format": 1', '"format": 2'));
    expect(() => currentRun(results, 'unit')).toThrow(/stored format 2.*\n.*Upgrade/);
  });
});

test('ids neither escape nor collide', () => {
  const ids = [
    '../x',
    'x',
    'X',
    'CON',
    'con',
    'nul.txt',
    'a/b',
    'a-b',
    'a.',
    '.',
    '',
    'é',
    'e\u0301',
    safeName('X'),
  ];
  const names = ids.map(safeName);
  expect(new Set(names).size).toBe(ids.length);
  for (const name of names) expect(name).toMatch(/^(?!(con|nul)(\.|$))[a-z0-9]([a-z0-9@._-]*[a-z0-9])?$/);
  expect(() => store(makeFolder(), undefined, { path: '../a.json' })).toThrow(/evidence path/);
});
