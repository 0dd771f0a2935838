import { batches } from '../../util/batches.ts';
import type { SiteFile } from '../types.ts';

/** An object whose lists may be given as iterators, each item of which is made only when it is written. */
export type Streamed<Value> = {
  [Key in keyof Value]: Value[Key] | (Value[Key] extends (infer Item)[] ? IteratorObject<Item> : never);
};

function* jsonParts(object: object): Generator<string> {
  let opening = '{';
  for (const [key, value] of Object.entries(object)) {
    yield `${opening}${JSON.stringify(key)}:`;
    opening = ',';
    if (typeof value !== 'object') {
      yield JSON.stringify(value);
      continue;
    }
    const parts = Array.isArray(value)
      ? batches(value)
      : (value as IteratorObject<unknown>).map((item) => [item]);
    let between = '';
    yield '[';
    for (const batch of parts) {
      yield between + JSON.stringify(batch).slice(1, -1);
      between = ',';
    }
    yield ']';
  }
  yield '}';
}

/**
 * A JSON file of strings and lists, which may be too large to hold as one text. Its keys are written in order, so a
 * list may be filled while an earlier one is written.
 */
export function jsonFile(path: string, make: () => Record<string, string | Iterable<unknown>>): SiteFile {
  return { path, parts: () => jsonParts(make()), text: () => [...jsonParts(make())].join('') };
}
