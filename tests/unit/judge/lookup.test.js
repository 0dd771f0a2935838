import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TargetLookup } from '../../../src/judge/lookup.ts';

// Enough ids for many blocks of the index.
const scenarios = Array.from({ length: 6000 }, (_, index) => ({ id: index.toString(12) }));
const lookup = new TargetLookup({ scenarios }, false);

test('a pattern finds exactly the ids that a plain regular expression does', async () => {
  const patterns = fc.string({ unit: fc.constantFrom(...'012a**'), maxLength: 6 });
  const property = fc.property(patterns, (pattern) => {
    const plain = new RegExp(`^${pattern.replace(/\*+/g, '.*')}$`);
    const idsOf = (list) =>
      list
        .map(({ id }) => id)
        .sort()
        .join();
    expect(idsOf(lookup.matching(pattern))).toBe(idsOf(scenarios.filter(({ id }) => plain.test(id))));
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
