import { expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { makeFolder } from '../../support/cli.js';

const config = 'targets:\n  unit:\n    format: junit\n';
const listed = `${config}    scenarios: [tools-list, ping]\n`;
const load = (files) => loadProject(makeFolder({ 'verdicts.yaml': config, ...files }));
const claim = (rest) => ({ 'verdicts.yaml': listed, 'content/claims.yaml': `- id: a\n  title: A\n${rest}` });
const entry = '- { target: unit, scenario: a, expect: failed, class: known-bug, reason: Known. }\n';

test.each([
  [
    { 'verdicts.yaml': `${config}    comand: x\n` },
    /verdicts\.yaml:4:5: unknown key "comand".*\n.*Did you mean "command"/,
  ],
  [
    { 'verdicts.yaml': `${config}    version: 2\n` },
    /Did you mean "protocol", "release", "suite" or "subject"/,
  ],
  [{ 'verdicts.yaml': `${config}    flavour: x\n` }, /Expected one of: format, title/],
  [{ 'verdicts.yaml': config.replace('junit', 'junti') }, /:3:5: .*cannot be "junti"\n.*"junit"/],
  [{ 'verdicts.yaml': `${config}    allowBlocked: [skiped]\n` }, /:4:20: .*"skiped"\n.*"skipped"/],
  [{ 'verdicts.yaml': `${config}maxAge: 14\n` }, /:4:1: `maxAge` must be a length of time with its unit/],
  [{ 'verdicts.yaml': `${config}    control: nuit\n` }, /:4:5: .*unknown target "nuit"/],
  [{ 'verdicts.yaml': config.replace('unit:', '../x:') }, /:2:3: the id "\.\.\/x" is not valid/],
  [
    { 'verdicts.yaml': `${config}    witness: false\n` },
    /:4:5: .*no effect on the format junit, only on mcp/,
  ],
  [{ 'verdicts.yaml': `${config}    mapping: {}\n    checks: []\n` }, /only on json\n.*only on exit-code/],
  [{ 'verdicts.yaml': 'targets:\n  unit:\n' }, /:2:3: `targets.unit` must be a mapping/],
  [{ 'verdicts.yaml': '' }, /verdicts\.yaml: is empty/],
  [{ 'verdicts.yaml': 'title: x' }, /`targets` is required/],
  [{ 'verdicts.yaml': 'targets:\n\tunit: 1\n' }, /:2:1: is not valid YAML.*\n.*spaces/],
  [{ 'verdicts.yaml': `${config}sources: [**/*.py]\n` }, /:4:\d+: is not valid YAML.*\n.*quotes/],
  [{ 'verdicts.yaml': Buffer.from(`${config}title: Caf\xe9\n`, 'latin1') }, /verdicts\.yaml:4: is not UTF-8/],
  [claim('  status: passed\n'), /claims\.yaml:3:3: unknown key "status".*\n.*Nobody types a status/],
  [claim('  evidence: [{ target: uint }]\n'), /claims\.yaml:3:\d+: unknown target "uint"\n.*"unit"/],
  [claim('  evidence: [{ target: unit, scenario: [ping] }]\n'), /unknown key "scenario".*\n.*"scenarios"/],
  [
    claim('  evidence: [{ target: unit, scenarios: [tool-list] }]\n'),
    /"tool-list" matches no scenario.*\n.*"tools-list"/,
  ],
  [claim('  evidence: [{ target: unit, except: [pong] }]\n'), /"pong" in `except` names no scenario/],
  [claim('  evidence: [{ target: unit, except: ["tools-*"] }]\n'), /no wildcard/],
  [
    claim('  evidence: [{ claim: b }]\n- { id: b, title: B, evidence: [{ claim: a }] }\n'),
    /cycle: a → b → a/,
  ],
  [claim('- { id: a, title: Again }\n'), /claims\.yaml:3:3: the id "a" is already used on line 1/],
  [claim('  evidence: [{ target: unit }]\n  blocked: { code: not-built, detail: x }\n'), /:4:3: .*not both/],
  [
    { 'content/baseline.yaml': entry.replace('scenario: a', 'scenario: "a*"') },
    /baseline\.yaml:1:\d+: .*no wildcard/,
  ],
  [{ 'content/baseline.yaml': entry.replace(', reason: Known.', '') }, /reason` is required/],
  [{ 'content/baseline.yaml': entry + entry }, /:2:3: this result already has an entry, on line 1/],
])('bad settings get a located error (%#)', async (files, expected) => {
  await expect(load(files)).rejects.toThrow(expected);
});

test('the problems of all files come at once', async () => {
  const files = {
    'verdicts.yaml': `titel: x\n${config}stie: y\n`,
    'content/claims.yaml': '- id: a\n',
    'content/baseline.yaml': 'a: b\n',
  };
  const { problems } = await load(files).catch((error) => error);
  expect(problems.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'verdicts.yaml:1',
    'verdicts.yaml:5',
    'content/claims.yaml:1',
    'content/baseline.yaml:1',
  ]);
});

const clean = `title: Café\n${config}    suite: 1.10\n    scenarios: [007, 404]\n`;

test.each([
  ['LF', clean],
  ['a BOM and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
])('a file saved with %s reads as it was typed', async (_, text) => {
  const project = await load({ 'verdicts.yaml': text, 'content/claims.yaml': '# None yet.\n' });
  expect(project.config.title).toBe('Café');
  expect(project.targets[0]).toMatchObject({ suite: { version: '1.10' }, scenarios: ['007', '404'] });
});

test('claims in a .yml file are read', async () => {
  expect((await load({ 'content/claims.yml': '- { id: a, title: A }' })).claims).toHaveLength(1);
});
