import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { coveragePage, pagePath, untested } from '../../../scripts/mcp-coverage.mjs';
import { requiredNames } from '../../../src/suites/mcp/catalog.ts';

test('the coverage page is what `node scripts/mcp-coverage.mjs` writes', async () => {
  const page = await coveragePage();
  expect(page).not.toContain('undefined');
  expect(readFileSync(pagePath, 'utf8')).toBe(page);
});

test('it credits the official suite only with scenarios that it has', () => {
  const credited = untested.flatMap(({ official = [] }) => official);
  expect(requiredNames('server')).toEqual(expect.arrayContaining(credited));
});
