import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, verdicts } from '../support/cli.js';

test('commands.md lists every command, and the help of each has an example', async () => {
  const { stdout } = await verdicts(repository, ['--help']);
  const names = stdout.split('Commands:')[1].match(/(?<=^ {2})(?!help|verdicts)[a-z]+/gm);
  const section = readFileSync(join(repository, 'docs/commands.md'), 'utf8')
    .split(/^##? /m)
    .find((text) => text.startsWith('Commands'));
  expect(section.match(/(?<=^\| `)[^`]+(?=` +\|)/gm)).toEqual(names);
  for (const name of names) {
    expect((await verdicts(repository, [name, '--help'])).stdout).toMatch(/^Examples?:\n {2}verdicts /m);
  }
});
