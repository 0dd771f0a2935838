import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';

const results = { 'tools-a': 'pass', 'tools-b': 'pass', broken: { x: 'pass', y: 'fail' }, gpu: 'skip' };

async function judged(claims, { settings, provenance } = {}) {
  const project = makeProject(settings);
  project.claims(claims.map((claim, index) => ({ id: `c${index}`, title: 'Claim', ...claim })));
  await project.record(results, provenance);
  return (await project.report()).claims;
}

const word = (result) => result.reason?.code ?? result.verdict;
const of = (selector) => ({ evidence: [{ target: 'unit', ...selector }] });

test.each([
  [of({ scenarios: ['tools-*'] }), 'passed'],
  [of({ scenarios: ['*-a', 'gpu'] }), 'skipped'],
  [of({}), 'failed'],
  [of({ scenarios: ['tools-a', 'absent'] }), 'not-run'],
  [of({ scenarios: ['absent-*'] }), 'not-run'],
  [of({ scenarios: 'broken', checks: 'x' }), 'passed'],
  [of({ scenarios: 'broken', checks: ['x', 'z'] }), 'not-run'],
  [of({ checks: 'y' }), 'failed'],
  [of({ except: ['broken', 'gpu'] }), 'passed'],
  [{ ...of({ scenarios: 'broken' }), except: 'broken:y' }, 'passed'],
  [of({ scenarios: 'gpu', except: 'gpu' }), 'no-evidence'],
  [{}, 'no-evidence'],
  [{ blocked: { code: 'not-built', detail: 'Later.' } }, 'not-built'],
  [{ ...of({ scenarios: 'gpu' }), note: 'This works by now.' }, 'skipped'],
])('the claim %j is %s', async (claim, expected) => {
  expect(word((await judged([claim]))[0])).toBe(expected);
});

test('a claim that rests on others takes their worst verdict, and shows what they leave out', async () => {
  const [label, , declared] = await judged([
    { evidence: [{ claim: 'c1' }, { claim: 'c2' }] },
    of({ except: ['broken', 'gpu'] }),
    { blocked: { code: 'no-suite', detail: 'None yet.' } },
  ]);
  expect(label).toMatchObject({
    reason: declared.reason,
    except: ['broken', 'gpu'],
    claims: [{ verdict: 'passed' }, {}],
  });
});

test('a wildcard does not pass on a run that stopped short, and an exact id does', async () => {
  const provenance = { blocked: { code: 'timed-out', detail: 'Too slow.' } };
  const claims = await judged([of({ scenarios: 'tools-*' }), of({ scenarios: 'tools-a' })], { provenance });
  expect(claims.map(word)).toEqual(['timed-out', 'passed']);
});

test('a stale pass does not hide another reason', async () => {
  const options = { settings: { maxAge: '1d' }, provenance: { startedAt: '2020-01-01T00:00:00Z' } };
  const claims = await judged([of({ scenarios: 'tools-a' }), of({ scenarios: ['tools-a', 'gpu'] })], options);
  expect(claims.map(word)).toEqual(['stale', 'skipped']);
});

test('a claim on every platform of a target needs a run of each', async () => {
  const settings = { targets: { unit: { format: 'junit', platform: ['linux', 'macos'] } } };
  const [claim] = await judged([of({ scenarios: 'tools-a' })], {
    settings,
    provenance: { target: 'unit@linux' },
  });
  expect([claim, ...claim.cells].map(word)).toEqual(['not-run', 'passed', 'not-run']);
});

test('a named check that does not apply gives way only to a real check of the same id', async () => {
  const project = makeProject();
  const setAside = { outcome: 'untested', code: 'not-applicable', optional: true };
  project.claims(
    [['shared'], ['shared', 'alone']].map((checks, index) => ({
      id: `c${index}`,
      title: 'Claim',
      ...of({ checks }),
    })),
  );
  await project.record({
    s: { shared: 'pass', twin: { id: 'shared', name: 'Other part', ...setAside }, alone: setAside },
  });
  expect((await project.report()).claims.map(word)).toEqual(['passed', 'not-applicable']);
});
