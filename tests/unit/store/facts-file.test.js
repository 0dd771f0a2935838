import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFacts, encodeFacts, UnsoundFacts } from '../../../src/store/facts-file.ts';

const text = fc
  .array(fc.constantFrom('a', '"', ',', '\\', '","', '\n', ']', '{"id":', 'é', '\uD800'), { maxLength: 4 })
  .map((parts) => parts.join(''));
const passed = [{ id: 'test', outcome: 'success', raw: 'passed' }];
const failed = (message) => [{ id: 'test', outcome: 'failure', raw: 'failure', message }];
const rest = fc.oneof(
  fc.constant({ group: 'g', checks: passed }),
  fc.record({ group: text, checks: fc.oneof(fc.constant(passed), text.map(failed)) }),
);
const scenario = fc
  .tuple(text, rest, fc.nat(9))
  .map(([id, others, chance]) => (chance > 0 ? { id, ...others } : { ...others, id }));

test('any facts read back as JSON.parse reads them, alone or after those of another subject', async () => {
  const property = fc.property(fc.array(scenario), text, (scenarios, observations) => {
    const stored = encodeFacts({ scenarios, observations }).toString();
    expect(JSON.parse(stored)).toEqual({ scenarios, observations });
    const seen = new Map();
    for (const each of [undefined, seen, seen])
      expect(JSON.stringify(decodeFacts(stored, each))).toBe(JSON.stringify(JSON.parse(stored)));
  });
  await fc.assert(property, { seed: 19, numRuns: 300 });
});

test('a long run has one scenario a line, and neighbours that differ only in id are held once', () => {
  const scenarios = Array.from({ length: 2001 }, (_, index) => ({ id: `t${index}`, checks: passed }));
  const stored = encodeFacts({ scenarios }).toString();
  expect(stored).toBe(`{"scenarios":[\n${scenarios.map((each) => JSON.stringify(each)).join(',\n')}\n]}\n`);
  expect(new Set(decodeFacts(stored).scenarios.map(({ checks }) => checks)).size).toBe(1);
});

test.each([
  [
    {
      scenarios: [
        { id: 'a', checks: passed },
        { id: 'b', checks: [{ ...passed[0], outcome: 'fine' }] },
      ],
    },
  ],
  [
    {
      scenarios: [
        { id: 'a', checks: passed },
        { id: 7, checks: passed },
      ],
    },
  ],
  [{ scenarios: [{ id: 'a', checks: passed }], interface: 7 }],
])('facts of another shape are neither written nor read (%#)', (facts) => {
  expect(() => encodeFacts(facts)).toThrow(UnsoundFacts);
  const lines = facts.scenarios.map((each) => JSON.stringify(each)).join(',\n');
  const stored = `{"scenarios":[\n${lines}\n]${facts.interface ? ',"interface":7' : ''}}`;
  expect(() => decodeFacts(stored)).toThrow(UnsoundFacts);
});
