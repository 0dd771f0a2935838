import { expect, test } from 'vitest';
import { withoutCiCommands } from '../../src/terminal/ci-commands.ts';

const hostile = 'a ##vso[task.complete] ##[error]x ##teamcity[buildStatus] ##VSO[a]\n  ::error::x';

test('no command to a CI system is left in text, and JSON keeps its value', () => {
  expect(withoutCiCommands(hostile)).not.toMatch(/##\w*\[|^\s*::/m);
  const json = withoutCiCommands(JSON.stringify({ hostile }, null, 2));
  expect(json).not.toMatch(/##\w*\[/);
  expect(JSON.parse(json)).toEqual({ hostile });
});

test('headings, C++ names and Verdicts’ own annotations stay', () => {
  const text = '## [Title](a)\n  tests/a.py::test_b[1]\n::error file=a::b';
  expect(withoutCiCommands(text)).toBe(text);
});
