import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { makeFolder, verdicts } from '../support/cli.js';
import { config, statusOf } from '../support/runs.js';

// The project's own workflow runs this file on Linux, macOS and Windows.
const commands = [
  ['passed', 'a variable for one program', `A='x y' node -e 'process.exit(process.env.A === "x y" ? 0 : 1)'`],
  ['passed', 'quotes and backslashes', String.raw`text='a\\b "c" *'; test "${'$'}{#text}" = 10`],
  ['passed', 'a script in the folder', './server'],
  ['passed', 'lines that all succeed', 'cd sub\n\n# a comment\nA=1\ntest -f file -a "$A" = 1\n'],
  ['passed', 'a pipeline that expects a refusal', '(echo refused; exit 1) | grep refused'],
  ['passed', 'a failure that is handled', 'false || status=$?\ntest $status = 1'],
  ['passed', 'a status that is read later', 'set +e\n(exit 3)\n# why\ntest $? = 3'],
  [
    'passed',
    'statements of several lines',
    'if false\nthen exit 1\nfi\ntext=$(cat <<END\na\nb\nEND\n)\ntest "$text" = \\\n"a\nb" &&\n  true\ntrue',
  ],
  ['failed', 'a first line that fails', 'false\ntrue'],
  ['failed', 'a last line that fails', 'true\nfalse'],
  ['failed', 'a failure before a semicolon', 'false; true'],
  ['failed', 'a list that fails', 'false && true\ntrue'],
  ['failed', 'a negation that fails', '! true\ntrue'],
  ['failed', 'a line that fails after a here-document', 'cat <<END\nx\nEND\n! true\ntrue'],
  ['failed', 'a status of 127 from a program', 'node -e "process.exit(127)"'],
  ['blocked', 'a missing program', 'no-such-program\ntrue'],
  ['blocked', 'a missing script', './no-such-script'],
];

describe('a command has one meaning', () => {
  let scenarios, run;
  beforeAll(async () => {
    const checks = commands.map(([, id, command]) => ({ id, title: id, command }));
    const root = makeFolder({
      'verdicts.yaml': config({ shell: { format: 'exit-code', platform: 'android', checks } }),
      server: '#!/bin/sh\nexit 0\n',
      'sub/file': '',
    });
    chmodSync(join(root, 'server'), 0o755);
    await verdicts(root, ['run'], { reject: true });
    ({ scenarios, run } = (await statusOf(root)).shell);
  });

  test('the system that it ran on is recorded beside the platform’s label', () => {
    expect(run).toMatchObject({
      platform: 'android',
      system: expect.stringMatching(`^\\w.*, ${process.arch}$`),
    });
    expect(run.system).not.toMatch(/android|"/i);
  });

  test.each(commands)('%s: %s', (verdict, id) => {
    const reason = verdict === 'blocked' ? { reason: { code: 'needs-infrastructure' } } : {};
    expect(scenarios.find((each) => each.id === id)).toMatchObject({ verdict, ...reason });
  });
});

describe('as on Windows', () => {
  /** A new copy of the module, with a git that names `programs` as the folder of its own programs. */
  async function shellWith(programs) {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    vi.stubEnv('GIT_EXEC_PATH', programs);
    onTestFinished(() => (platform.mockRestore(), vi.unstubAllEnvs()));
    return import(`../../src/process/shell.ts?${encodeURIComponent(programs)}`);
  }

  test('Git’s bash gets the command and its arguments in a variable, and they arrive whole', async () => {
    const git = makeFolder({ 'bin/bash.exe': '' });
    const given = ['a b', "it's", '*', '\\\\', '$HOME', ''];
    const { file, args, env } = (await shellWith(join(git, 'mingw64/libexec/git-core'))).inBash(
      `test -z "$VERDICTS_SCRIPT"; printf '[%s]'`,
      given,
    );
    expect(file).toBe(join(git, 'bin/bash.exe'));
    expect(args.join(' ')).not.toMatch(/printf|\*/);
    expect(execFileSync('bash', args, { env: { ...process.env, ...env }, encoding: 'utf8' })).toBe(
      given.map((each) => `[${each}]`).join(''),
    );
  });

  test('without it, a command is refused, although another bash is on PATH', async () => {
    const { inBash } = await shellWith(join(makeFolder(), 'mingw64/libexec/git-core'));
    expect(() => inBash('true', [])).toThrow('bash was not found');
  });
});
