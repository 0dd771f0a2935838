import { describe, expect, test } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { checkPages, guardProject } from '../../src/prose/project.ts';
import { guardProse } from '../../src/prose/index.ts';
import { makeProject } from '../support/project.js';

const guard = (source, { file = 'page.md', ...config } = {}) =>
  guardProse(source, { file, config: { words: [], assertions: [], allow: [], pages: [], ...config } });
const table = (cell, header = 'Notes') => `| Feature | ${header} |\n|---|---|\n| Tools | ${cell} |\n`;

test.each([
  [table('Passed'), 3],
  [table('**Available now**'), 3],
  [table('[Supported](/a)'), 3],
  [table('Blocked — see below'), 3],
  [table('Not built on this route'), 3],
  [table('Streaming ✅'), 3],
  [table('Yes', 'Supported?'), 3],
  [table('37/37', 'Result'), 3],
  [table('12', 'Passed'), 3],
  [table('Supported in 2.0'), 3],
  [table('Passed on Linux'), 3],
  [table('Currently supported'), 3],
  [table('⚠️ Partial'), 3],
  [table('Yes', '2025-11-25'), 3],
  [table('44', 'Checks passed'), 3],
  [table('30/30', 'Server scenarios'), 3],
  [table('<!-- verdicts:start :verdict[a] -->passed<!-- verdicts:end --> ✅'), 3],
  ['Tools: see below\nSampling: ✅', 2],
  ['<span class="badge">Passed</span>', 1],
  ['> [!NOTE]\n> Acme is fully conformant.', 2],
  ['Nine passed, and the rest did not.', 1],
  ['It rose to 37/37 scenarios.', 1],
  ['Conformance: 37/37', 1],
  ['Acme is 100% spec compliant.', 1],
  ['The 5" model is fully conformant, as is the 7" one.', 1],
  ['- Tools\n- Passed.\n', 2],
  ['1. Sampling: not yet supported\n', 1],
  ['- ✅ Tools\n', 1],
  ['The last run\nrecorded **9** passed.\n', 2],
  ['We reach 37/37 scenarios.', 1],
  ['It passes 28 of 30 today.', 1],
  ['In all, 30 scored scenarios pass.', 1],
  ['The server is fully conformant.', 1],
  ['Acme is MCP-compliant.', 1],
  ['When run in CI, it passes the official conformance suite.', 1],
  ['## All tests pass', 1],
  ['Sampling is supported.', 1],
  ['Tools and prompts are now fully implemented, and more will follow.', 1],
  ['Images are supported over stdio.', 1],
  ['Acme has full support for elicitation.', 1],
  ['If you need help, write to us. Acme is fully conformant.', 1],
  ['The server supports sampling.', 1],
  ['marked scores 98%', 1],
  ['It has a score of 98.2 percent.', 1],
  ['It handles 98% of the CommonMark spec.', 1],
  ['640/652 examples', 1],
  ['It gets 640 of the 652 spec examples right.', 1],
  ['---\ntitle: Home\ndescription: 9 passed, as always\n---\n', 3],
  ['---\ntitle: A fully compliant server\n---\n', 2],
  ['<table>\n<tr><td>Tools</td>\n<td><b>Pass&#101;d</b></td></tr>\n</table>', 3],
  ['Some <code>x</code> and <b>9 passed</b>.', 1],
  [':::note\nThe server is fully conformant.\n:::', 2],
  [':::claim{id=a}\nWe saw 9 passed.\n:::', 2],
  ['<!-- verdicts:start ::overview -->\n\n- Passed\n', 3],
])('a typed status is found in %j', (source, line) => {
  expect(new Set(guard(source).map((problem) => problem.line))).toEqual(new Set([line]));
});

test.each([
  'The token is passed in a header.',
  '- Supported versions are listed below.\n- Passed to the handler as JSON',
  'The account locks after 3 failed attempts. Step 2 failed. We meet at 10:30.',
  'If 3 tests fail, the job stops. After 3 failures, the breaker opens.',
  'Any fully conformant client can connect. A client that conforms to the specification retries.',
  'Check that all tests pass. To pass all scenarios, add the fixtures.',
  'If it passes the conformance suite, an implementation is conformant.',
  'An implementation is conformant if it passes the conformance suite.',
  'A server that passes the conformance suite is conformant. Once it passes 1.0, a client is compliant.',
  'If it passes 28 of 30, the gate is red.',
  'The parser is implemented in Rust. These options are supported: a and b.',
  'Check whether sampling is supported. Roots are not supported. The CPU reaches 98% in 10% of cases.',
  'The client supports these flags: a and b. How it is implemented.',
  'Use std::count, key:verdict, a:cont, :badge[New] and :font[x].\n\n::date\n\n::youtube{id=1}',
  table('Passed in a header'),
  table('<!-- verdicts:start :verdict[a] -->passed<!-- verdicts:end -->'),
  table('Yes', 'Required'),
  table(':verdict[tools]', 'Supported'),
  table('`passed`'),
  'It printed `9 passed` and "all tests pass", or “9 passed”.',
  '```\n9 passed\n```\n\n> It is fully conformant.\n\n<pre>9 passed</pre>',
  'To see whether a server is conformant, run the suite. It is not fully compliant. Is it fully conformant?',
  ':::claim{id=a}\nThe server is fully conformant.\n:::',
  ':count[passed]{target=unit} scenarios passed.',
  '<!-- verdicts:start ::overview -->\n\n- Passed\n\n<!-- verdicts:end -->',
])('nothing is found in %j', (source) => {
  expect(guard(source)).toEqual([]);
});

test.each([
  [':::claim{id=a}\nOne\n\n:::note\nTwo\n:::\n\nLeaks\n:::', 1, 'would end with the block on line 4'],
  ['- Item\n  :::claim{id=a}\n  One\n\nLeaks\n:::', 2, 'is not closed'],
  [':::claim{id=a} Lost :::', 1, 'is not closed'],
  [':::cliam{id=a}\nLeaks\n:::', 1, 'is no directive'],
  ['Tools: :verdct[tools]', 1, ':verdct is no directive'],
  [table(':Verdict[tools]'), 3, ':Verdict is no directive'],
  ['We have :conut{target=a}.', 1, ':conut is no directive'],
  ['::matirx{target=a}', 1, '::matirx is no directive'],
  ['Ü 😀 tools: :verdict [tools]', 1, 'names nothing'],
  ['See ::matrix{target=a} here.', 1, 'is not read as a directive'],
  ['::: claim{id=a}\nLeaks\n:::', 1, 'is not read as a directive'],
  ['<div>\n:::claim{id=a}\nLeaks\n:::\n</div>', 2, 'is not read as a directive'],
  ['<table><tr><td>:verdict[a]</td></tr></table>', 1, 'is not read as a directive'],
  ['---\ntitle: Now :count{target=a}\n---\n', 2, 'is not read as a directive'],
])('a directive that would not do its job is found in %j', (source, line, words) => {
  expect(guard(source)).toEqual([expect.objectContaining({ line, message: expect.stringContaining(words) })]);
});

test.each([
  '::::claim{id=a}\n:::note\nOne\n:::\nTwo\n::::\n\nThree',
  '::::note\n:::claim{id=a}\nOne\n:::\n::::',
  '\uFEFFÜber 😀\r\n\r\n:::claim{id=a}\r\nÉté\r\n:::  \r\n\r\nTwo',
  '- Item\n  :::claim{id=a}\n  - One\n  :::\n- Next',
  '> :::claim[a]\n> One\n> :::',
  ':::plain\nOne\n:::',
])('the blocks of %j are sound', (source) => {
  for (const file of ['page.md', 'page.mdx']) expect(guard(source, { file })).toEqual([]);
});

test('a scenario that a page names and the run lacks is for the gate, and stops no build', async () => {
  const page = (id) => ({ 'content/index.md': `Hello.\n\nIt is :verdict{target=unit scenario=${id}}.\n` });
  const made = makeProject({}, page('logni'));
  const found = async () => checkPages(await loadProject(made.root), await made.report());
  expect(await found()).toEqual([]);
  await made.record({ login: 'pass' });
  expect(await found()).toMatchObject([{ file: 'content/index.md', line: 3, hint: 'Did you mean "login"?' }]);
  expect(await guardProject(await loadProject(made.root))).toEqual([]);
  made.write(page('login'));
  expect(await found()).toEqual([]);
});

test('the gate reads the pages of a host site that use a directive, and their ids', async () => {
  const made = makeProject(
    {},
    {
      'astro.config.mjs': "import verdicts from 'starlight-verdicts';",
      'src/content/docs/guest.md': '- Passed\n\n::matrix{target=unti}\n',
      'src/content/docs/slip.md': 'It is :verdct[a].\n',
      'src/content/docs/other.md': '- Passed\n',
    },
  );
  expect(await checkPages(await loadProject(made.root), await made.report())).toMatchObject([
    { file: 'src/content/docs/guest.md', line: 1 },
    { file: 'src/content/docs/guest.md', line: 3, hint: 'Did you mean "unit"?' },
    { file: 'src/content/docs/slip.md', line: 1, hint: 'Did you mean ":verdict"?' },
  ]);
});

test('MDX components are read like HTML', () => {
  const source =
    'import X from "x";\n\n<Card title="9 passed">\n  <ul><li><Badge text="Supported" /></li></ul>\n</Card>\n';
  expect(guard(source, { file: 'page.mdx' }).map(({ line }) => line)).toEqual([3, 4]);
});

describe('an opt-out', () => {
  test('covers its line, or the next if it stands alone', () => {
    expect(guard('- Passed <!-- verdicts-ignore: a legend -->\n- Failed\n').map(({ line }) => line)).toEqual([
      2,
    ]);
    expect(guard('<!-- verdicts-ignore: an example -->\nSay 9 passed.\n')).toEqual([]);
    expect(guard('Say 9 passed. {/* verdicts-ignore: an example */}\n', { file: 'page.mdx' })).toEqual([]);
    expect(guard('---\ntitle: 9 passed # verdicts-ignore: a name\n---\n')).toEqual([]);
  });

  test('needs a reason, and something to cover', () => {
    expect(guard('- Passed <!-- verdicts-ignore -->').map(({ message }) => message)).toContain(
      'this opt-out gives no reason',
    );
    expect(guard('Plain. <!-- verdicts-ignore: why -->')).toMatchObject([
      { message: 'this opt-out is not needed' },
    ]);
  });
});

test('the words are configurable', () => {
  expect(
    guard(table('Bestanden') + '\nIt is battle tested.', {
      words: ['bestanden'],
      assertions: ['battle tested'],
    }),
  ).toHaveLength(2);
  expect(guard(table('Available'), { allow: ['Available'] })).toEqual([]);
});
