import { expect, test } from 'vitest';
import { commitAll, makeFolder, spawnVerdicts, verdicts } from '../support/cli.js';

const pass = 'printf "1..1\\nok 1 - it\\n"';
const tap = (command) => ({ format: 'tap', command });

test('targets run at the same time, stay fresh, and one that lost a port to another is run again alone', async () => {
  const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;
  const root = makeFolder({
    'subject.c': '',
    'verdicts.yaml': JSON.stringify({
      targets: {
        // Each waits for the other, so neither could end if they took turns.
        first: tap(`touch port; ${waitFor('tried')}; rm port; ${pass}`),
        second: tap(
          `if [ -e tried ]; then ${pass}; else ${waitFor('port')}; touch tried; echo EADDRINUSE >&2; exit 1; fi`,
        ),
        third: tap(pass),
      },
    }),
  });
  await commitAll(root);
  expect((await spawnVerdicts(root, ['run', '--jobs', '2'], { timeout: 60_000 })).exitCode).toBe(0);
  const { targets } = JSON.parse((await verdicts(root, ['status', '--json'])).stdout);
  expect(targets.map(({ verdict, freshness }) => [verdict, freshness.state])).toEqual(
    Array(3).fill(['passed', 'fresh']),
  );
  expect(targets.map(({ run }) => run.notices)).toEqual([
    undefined,
    [expect.stringContaining('second run, made alone')],
    undefined,
  ]);
});
