import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { directiveNames } from '../../../src/site/site.ts';
import { plainText, render, showcase } from '../../support/views.js';

let site;
beforeAll(async () => void (site = await render(showcase())));

test.each([
  [':verdict[files]', 'failed'],
  [':verdict[accounts]', 'passed (except logout)'],
  [':verdict[resume]', 'blocked (skipped)'],
  [':verdict{target=api@linux scenario=logout}', 'passed on retry'],
  [':verdict{target=api@linux scenario=gone}', 'blocked (not run)'],
  [':verdict{target=peers}', 'passed'],
  [':count{target=api@linux}', '3 passed, 1 failed, 1 blocked of 5 scenarios'],
  [':count[passed]{target=api unit=checks}', '5'],
  [':count[total]{target=server@2025-11-25 scored=false}', '3'],
  [':count{unit=claims}', '1 passed, 2 failed, 2 blocked of 5 claims'],
  ['At 10:30, see a:results and a:b[c].', 'At 10:30, see a:results and a:b[c].'],
])('%s reads "%s"', (source, words) => {
  expect(
    site
      .mirror(source)
      .replace(/\[([^\]]*)\]\(.*?\)/g, '$1')
      .replace(/[`\\]/g, ''),
  ).toBe(words);
});

test('a claim block publishes its text only while the claim passes', () => {
  const block = (id) =>
    plainText(site.mirror(`:::claim{id=${id}}\nIt works: :count[passed]{target=peers}.\n:::`));
  expect(block('accounts')).toMatch(
    /^Accounts: passed \(except logout\), as of 2026-03-04.*\nIt works: 1\.$/,
  );
  expect(block('files')).toMatch(
    /^Uploads: failed, as of .* Text that rests on this claim is withheld until it passes\.$/,
  );
});

test('the footnotes and link definitions of withheld text stay out of the mirror', () => {
  const page = (id) =>
    site.mirror(
      `Open[^a]\n\n:::claim{id=${id}}\nText[^b] [link][c]\n:::\n\n[^a]: Shown\n[^b]: Hidden[^d]\n[^d]: Deeper\n\n[c]: /hidden\n`,
    );
  expect(page('files')).toContain('[^a]: Shown');
  expect(page('files')).not.toMatch(/hidden|deeper/i);
  expect(page('accounts')).toMatch(/Hidden.*Deeper.*\/hidden/s);
});

test('every mistake is reported at once, with its line and the nearest valid word', () => {
  const source = [
    ':verdict[acounts]',
    '::matrix{target=ap}',
    '::matrix{targte=api}',
    '::results{target=api}',
    ':verdict{target=server@2025-11-25 scenario=pong}',
    '::verdict[files]',
    ':::claim{id=files}\n:count[pased]\n:::',
  ].join('\n\n');
  let problems;
  try {
    site.mirror(source);
  } catch (error) {
    problems = error.problems.map(({ file, line, message, hint }) => `${file}:${line} ${message}. ${hint}`);
  }
  expect(problems).toEqual([
    'page.md:1 :verdict names the unknown claim "acounts". Did you mean "accounts"?',
    'page.md:3 ::matrix names the unknown target "ap". Did you mean "api"?',
    'page.md:5 ::matrix names the unknown attribute "targte". Did you mean "target"?',
    'page.md:7 ::results needs one target, and 2 fit. Set `target` to one, such as api@linux, api@windows.',
    'page.md:9 :verdict names "pong", which is no scenario of server@2025-11-25. Did you mean "ping"?',
    'page.md:11 ::verdict has the wrong number of colons. Write `:verdict` within a sentence.',
    'page.md:14 :count names the unknown figure "pased". Did you mean "passed"?',
  ]);
});

test('a view’s headings go under the heading above it', () => {
  expect(site.mirror('::capabilities')).toMatch(/^## Core/);
  expect(site.mirror('### Mine\n\n::capabilities')).toContain('\n#### Core');
});

test('a view keeps its place in a list and in a table', () => {
  expect(site.mirror('- Item\n\n  ::overview{target=peers}')).toMatch(
    /^- Item\n\n {2}\| Target .*\n {2}\| --- .*\n {2}\| \[peers/,
  );
  expect(plainText(site.mirror('| a | b |\n| - | - |\n| x | :verdict[files] |'))).toBe('a | b\nx | failed');
});

test('a built-in page is what a user gets by writing its file', () => {
  const source = readFileSync(
    new URL('../../../src/site/assets/pages/conformance.md', import.meta.url),
    'utf8',
  );
  expect(site.mirror(source)).toBe(site.pages.find(({ name }) => name === 'conformance').markdown());
});

test('an MDX page’s mirror has no import, expression or component, and its links work', () => {
  const source = `import { Tabs, TabItem, Aside, LinkCard } from '@astrojs/starlight/components';

{/* A comment */}

<Tabs>
  <TabItem label="Linux">See [the next page](../next/#top): :verdict[files].</TabItem>
</Tabs>

<Aside type="tip">
  Read <b>this</b>.
</Aside>

<LinkCard title="More" href="/status/more/" description="A page." />

:::caution[Mind]
![A plan](./plan.png)
:::
`;
  expect(site.mirror(source, true)).toBe(`**Linux**

See [the next page](/status/guide/next/#top): [failed](/status/capabilities/#c-files).

> **Tip**
>
> Read this.

[More](/status/more/): A page.

> **Mind**
>
> [Image: A plan](/status/guide/page/)`);
});

test('the manual lists every directive', () => {
  const manual = readFileSync(new URL('../../../docs/directives.md', import.meta.url), 'utf8');
  expect(directiveNames.filter((name) => !new RegExp(`\`:+${name}[\`[{]`).test(manual))).toEqual([]);
});
