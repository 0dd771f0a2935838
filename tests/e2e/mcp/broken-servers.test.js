import { beforeAll, describe, expect, test } from 'vitest';
import { idsOf, outcome, run, runCommand, server, subject, versions } from './support.js';

const broken = (behaviour, settings) =>
  server({ protocol: versions, start: subject('broken-server', behaviour), ...settings });

describe('with the witness', () => {
  const cases = [
    ['errors', 'subject-unreachable', /answered with error -32603, "Out of order"/],
    ['empty-results', 'subject-unreachable', /a result that lacks its protocol version/],
    ['html', 'subject-unreachable', /HTTP 200 and an HTML page/],
    ['plain-json', 'subject-unreachable', /JSON that is not a JSON-RPC response/],
    ['not-found', 'subject-unreachable', /answered with HTTP 404\./],
    ['not-http', 'subject-unreachable', /something other than HTTP/],
    ['hangs-up', 'subject-unreachable', /ECONNRESET/],
    ['floods', 'subject-unreachable', /over 64 MB/],
    ['unauthorized', 'unauthorized', /HTTP 401/],
    ['silent', 'timed-out', /Asked for \S+, the server did not answer within 500ms/],
  ];
  let targets;
  let output;

  beforeAll(async () => {
    const patient = { timeouts: { answer: '2m' } };
    const impatient = { timeouts: { answer: '500ms' } };
    const [reached, dead] = await Promise.all([
      run({
        'chatty-stdio': server({
          protocol: versions,
          stdio: 'echo Welcome; sleep 60',
          timeouts: { answer: '1s' },
        }),
        ...Object.fromEntries(
          cases.map(([name]) => [name, broken(name, name === 'silent' ? impatient : patient)]),
        ),
      }),
      runCommand({
        dead: server({ protocol: versions, start: 'echo no database; exit 3' }),
        'dead-stdio': server({ protocol: versions, stdio: 'echo no licence >&2; exit 3' }),
      }),
    ]);
    targets = { ...reached.targets, ...dead.targets };
    output = dead.output;
  });

  test.each([
    ...cases,
    ['dead', 'subject-unreachable', /status 3/],
    ['dead-stdio', 'subject-unreachable', /status 3/],
    ['chatty-stdio', 'timed-out', /text that is not JSON-RPC/],
  ])('%s is blocked %s, and the suite is not run', (name, code, detail) => {
    for (const version of versions) {
      const { scenarios } = targets[`${name}@${version}`];
      expect(new Set(scenarios.map(outcome))).toEqual(new Set([code]));
      expect(scenarios[0].reason.detail).toMatch(detail);
      expect(scenarios.flatMap(({ checks }) => checks)).toEqual([]);
    }
  });

  test('the log of a server that does not start is shown', () => {
    expect(output).toContain('no licence');
  });

  test('the run keeps what came in place of a handshake', () => {
    const exchanges = (name) => targets[`${name}@${versions[0]}`].run.exchanges;
    expect(exchanges('html')).toMatchObject([
      { title: 'initialize', status: 200, responses: ['<h1>Welcome</h1>'] },
    ]);
    expect(exchanges('dead')).toMatchObject([
      { ending: 'The server exited with status 3.', stderr: 'no database' },
    ]);
    expect(exchanges('dead-stdio')).toMatchObject([{ title: 'initialize', stderr: 'no licence' }]);
    expect(exchanges('chatty-stdio').at(-1).responses).toEqual(['Welcome']);
  });
});

// The suite itself runs on these, so a new weak scenario in a later version of it fails this test.
describe('without the witness', () => {
  const names = ['errors', 'invalid-params', 'empty-results', 'html', 'unauthorized', 'hangs-up'];
  let targets;

  beforeAll(async () => {
    ({ targets } = await run(
      Object.fromEntries(names.map((name) => [name, broken(name, { witness: false })])),
    ));
  });

  test.each(names.flatMap((name) => versions.map((version) => `${name}@${version}`)))(
    '%s earns no pass',
    (id) => {
      const checks = targets[id].scenarios.flatMap((scenario) =>
        scenario.checks.map((check) => ({ ...check, id: `${scenario.id}:${check.id}` })),
      );
      expect(checks.length).toBeGreaterThan(30);
      expect(checks.filter(({ verdict }) => verdict === 'passed').map(({ id }) => id)).toEqual([]);
      expect(idsOf(targets[id], 'passed')).toEqual([]);
    },
  );

  test('the suite finds no failure in some of those scenarios', () => {
    const { suiteTally, scenario } = targets['errors@2026-07-28'];
    expect(suiteTally.scenarios.noFailure).toBeGreaterThan(0);
    expect(outcome(scenario('input-required-result-validate-input'))).toBe('inconclusive');
  });

  test('a connection error is no failure', () => {
    expect(outcome(targets['hangs-up@2025-11-25'].scenario('ping'))).toBe('subject-unreachable');
  });
});
