import { remark } from 'remark';
import gfm from 'remark-gfm';
import { describe, expect, test } from 'vitest';
import { commentMarker, commentText } from '../../../src/site/changes/comment.ts';
import { changesOf } from '../../support/project.js';

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const nodesOf = (markdown) => descendants(remark().use(gfm).parse(markdown));

describe('the text', () => {
  test.each([
    '@octocat @acme/team',
    '`` ` @octocat ` <img src=x onerror=alert(1)> ```',
    'a\n\n# octocat\r\n| x |\u2028- [ ] y',
    '\\` [octocat](https://evil.example) www.evil.example #1 \u001b[31m\u202e',
    '--> octocat <!-- <details>',
  ])('shows %j only as code, wherever it comes from', async (hostile) => {
    const changes = await changesOf(
      { [hostile]: 'pass' },
      { [hostile]: { x: { outcome: 'failure', message: hostile } } },
      hostile,
    );
    changes.results[0].title = hostile;
    changes.policy.push({ kind: 'baseline-added', target: hostile, message: hostile });
    changes.staleness.push({ target: hostile, before: true, after: true });
    changes.targets.push({ ...changes.targets[0], id: hostile });
    const body = commentText(changes, { preview: 'https://acme.example/pr/1/' });
    const nodes = nodesOf(body);
    const of = (type) => nodes.filter((node) => node.type === type);

    expect(of('html').map(({ value }) => value)).toEqual([commentMarker]);
    expect(of('link').map(({ url }) => url)).toEqual(['https://acme.example/pr/1/']);
    expect(
      of('text')
        .map(({ value }) => value)
        .join(),
    ).not.toMatch(/octocat|evil|@|#/);
    expect(of('inlineCode').filter(({ value }) => value.includes('octocat')).length).toBeGreaterThanOrEqual(
      8,
    );
    expect(body).not.toMatch(/@\w|[^\P{Cc}\n]|\u202e/u);
  });

  test('fits by dropping rows, and keeps its lead, its headings and its totals', async () => {
    const many = (word, make) =>
      Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`${word} ${'試'.repeat(400)}${n}`, make]));
    const failure = { x: { outcome: 'failure', message: '験'.repeat(5000) } };
    const changes = await changesOf(
      { ...many('a', { x: 'pass' }), ...many('b', { x: 'fail' }) },
      { ...many('a', failure), ...many('b', { x: 'pass' }) },
    );
    const body = commentText(changes, {});
    expect(Buffer.byteLength(body)).toBeLessThan(65_536);
    expect(Buffer.byteLength(body)).toBeGreaterThan(30_000);
    expect(body.match(/^#.*/gm)).toEqual([
      '## Verdicts: 3,000 scenarios regressed',
      '### Regressed: 3,000 scenarios',
      '### Fixed: 3,000 scenarios',
      '### Totals',
    ]);
    expect(body).toContain('Scored scenarios: 3,000 passed, 3,000 failed, 0 blocked.');
  });
});
