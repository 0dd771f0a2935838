import { format } from 'prettier';
import { beforeAll, expect, test } from 'vitest';
import { fillDocument } from '../../../src/site/sync/fill.ts';
import { makeProject } from '../../support/project.js';
import { plainText, render, scenario, showcase, store } from '../../support/views.js';

const block = (directive, content = '\n') =>
  `<!-- verdicts:start ${directive} -->${content}<!-- verdicts:end -->`;

let context;
beforeAll(async () => void ({ context } = await render(showcase())));

const fill = (source, within = context) => fillDocument(source, 'README.md', within);

test('fills blocks and leaves all else, so that a second pass changes nothing', () => {
  const example = `\`\`\`md\n${block('::nothing')}\n\`\`\`\n`;
  const { text, blocks } = fill(
    `# Acme  *x*\n\n${block('::overview{target=peers}')}\n\nIt has ${block(':verdict[files]', '')}.\n\n${example}`,
  );
  expect(blocks).toBe(2);
  expect(text).toBe(`# Acme  *x*

<!-- verdicts:start ::overview{target=peers} -->

| Target | Results | As of |
| --- | --- | --- |
| peers | 1 passed, 0 failed, 0 blocked of 1 scenario | 2026-03-04, commit unknown · freshness unknown |

<!-- verdicts:end -->

It has <!-- verdicts:start :verdict[files] -->failed<!-- verdicts:end -->.

${example}`);
  expect(fill(text)).toEqual({ text, blocks: 2, outdated: [] });
});

test('links into the site only when its address is known', () => {
  const published = { ...context, address: { ...context.address, origin: 'https://acme.example' } };
  expect(fill(block('verdict[files]'), published).text).toContain(
    '[failed](https://acme.example/status/capabilities/#c-files)',
  );
});

test('keeps a byte-order mark, CRLF and a list’s indentation', () => {
  const { text } = fill(`\uFEFF- é😀\r\n\r\n  ${block('count{target=peers}', '\r\n  ')}\r\n`);
  expect(text).toBe(
    `\uFEFF- é😀\r\n\r\n  ${block('count{target=peers}', '\r\n\r\n  1 passed, 0 failed, 0 blocked of 1 scenario\r\n\r\n  ')}\r\n`,
  );
});

test('a result cannot close its block', async () => {
  const project = makeProject();
  const end = '<!-- verdicts:end -->';
  store(project, 'unit', [scenario(end, 'failure', {}, { message: `\`\`\`\n${end}` })]);
  const within = (await render(project)).context;
  const { text } = fill(block('::results'), within);
  expect(plainText(text)).toContain(`\n${end}`);
  expect(fill(text, within)).toEqual({ text, blocks: 1, outdated: [] });
});

test('a newer run is out of date only if more than its stamp differs', async () => {
  const project = makeProject();
  project.claims([{ id: 'all', title: 'All', evidence: { target: 'unit' } }]);
  const after = async (outcome, provenance) => {
    store(project, 'unit', [scenario('a_b', outcome)], provenance);
    return (await render(project)).context;
  };
  const source = ['overview', 'capabilities', 'matrix', 'summary', 'provenance', 'reproduce', 'files']
    .map((name) => block(name))
    .join('\n\n');
  const { text } = fill(source, await after('success', { commit: 'a'.repeat(40), dirty: true }));
  const rerun = fill(
    text,
    await after('success', { commit: 'b'.repeat(40), startedAt: '2026-04-01T00:00:00.000Z' }),
  );
  expect(rerun.outdated).toEqual([]);
  expect(rerun.text).toContain('2026-04-01, commit `bbbbbbb`');
  const broken = fill(text, await after('failure', { startedAt: '2026-05-01T00:00:00.000Z' }));
  expect(broken.outdated.map(({ directive }) => directive)).toEqual([
    'overview',
    'capabilities',
    'matrix',
    'summary',
  ]);
});

test('a verdict typed into a stamp is out of date', () => {
  const { text } = fill(block('overview{target=peers}'));
  expect(fill(text.replace('commit unknown', 'and all else passed')).outdated).toHaveLength(1);
});

test('a formatter’s changes are left alone', async () => {
  const source = ['overview', 'matrix{target=api}', 'results{target=api@linux}', 'gate']
    .map((name) => block(name))
    .join('\n\n');
  const text = await format(fill(source).text, { parser: 'markdown' });
  expect(fill(text)).toEqual({ text, blocks: 4, outdated: [] });
});

test('every bad marker is reported with its line', () => {
  const source = [
    block('overveiw'),
    '<!-- verdicts:end -->',
    `A ${block('::gate', '')}`,
    block('matrix target=a'),
    block('verdict[nope]'),
    '<!-- verdicts:start gate -->',
  ];
  const lines = [
    'README.md:1: "overveiw" is no directive\n  Did you mean "overview"?',
    'README.md:4: this end marker closes no block',
    'README.md:6: ::gate cannot be used within a line',
    'README.md:8: "matrix target=a" cannot be read as one directive',
    'README.md:11: :verdict names the unknown claim "nope"',
    'README.md:14: this block is never closed',
  ];
  for (const line of lines) expect(() => fill(source.join('\n\n'))).toThrow(line);
});
