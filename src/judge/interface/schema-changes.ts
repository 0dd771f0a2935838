import { isDeepStrictEqual } from 'node:util';
import type { Impact } from '../../model/interface.ts';
import { alternativesOf, isObject, listOf, propertiesOf, referenced } from '../../util/json-schema.ts';
import type { Keywords } from '../../util/json-schema.ts';

export interface Difference {
  impact: Impact;
  message: string;
}

/**
 * A client writes inputs, so a narrower input schema breaks it. It reads outputs, so a wider output schema breaks it.
 */
const sides = {
  input: { whole: 'the input', part: 'parameter', narrower: 'breaking', wider: 'compatible' },
  output: { whole: 'the output', part: 'output field', narrower: 'compatible', wider: 'breaking' },
} as const;

const wording = new Set(['title', 'description', 'examples', '$comment']);
/** Compared on their own, or reached through references. */
const structure = new Set(['type', 'properties', 'required', 'items', '$defs', 'definitions']);
/** Each of these allows fewer values than its absence does. */
const constraints = /^(?:pattern|format|multipleOf|uniqueItems|enum|(?:exclusive)?(?:min|max)\w*)$/i;

const show = (value: unknown) => (value === undefined ? 'none' : JSON.stringify(value));
const typeOf = ({ type }: Keywords) => (typeof type === 'string' ? type : 'any');
const covers = (wide: string, narrow: string) =>
  wide === narrow || wide === 'any' || (wide === 'number' && narrow === 'integer');
const without = (values: unknown[], others: unknown[]) => {
  const known = new Set(others.map(show));
  return values.map(show).filter((value) => !known.has(value));
};

/** Remembers pairs, so that a schema which refers to itself is walked once. */
function firstVisits(): (a: unknown, b: unknown) => boolean {
  const seen = new Map<unknown, Set<unknown>>();
  return (a, b) => {
    const partners = seen.get(a) ?? new Set();
    seen.set(a, partners);
    return !partners.has(b) && Boolean(partners.add(b));
  };
}

/** How one JSON Schema differs from another, for a client that was written against the first. */
export function schemaChanges(
  direction: keyof typeof sides,
  oldRoot: unknown,
  newRoot: unknown,
): Difference[] {
  const side = sides[direction];
  const found: Difference[] = [];
  const isNew = firstVisits();

  function say(impact: Impact, path: string, change: string) {
    found.push({ impact, message: `${path ? `${side.part} ${show(path)}` : side.whole} ${change}` });
  }

  /** Equality that sees through references. */
  function isSame(a: unknown, b: unknown, isFirst = firstVisits()): boolean {
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
    if (!isFirst(a, b)) return true;
    const [before, after] = [a as Keywords, b as Keywords];
    return (
      Object.keys({ ...a, ...b }).every((key) => isSame(before[key], after[key], isFirst)) &&
      isSame(referenced(oldRoot, before.$ref), referenced(newRoot, after.$ref), isFirst)
    );
  }

  function compareKeyword(path: string, key: string, before: unknown, after: unknown) {
    const change = `changed its ${key} from ${show(before)} to ${show(after)}`;
    if (wording.has(key)) return say('wording', path, `has a different ${key}`);
    if (key === 'enum' && before && after) {
      const [lost, gained] = [without(listOf(before), listOf(after)), without(listOf(after), listOf(before))];
      if (lost.length > 0) say(side.narrower, path, `no longer allows ${lost.join(', ')}`);
      if (gained.length > 0) say(side.wider, path, `now also allows ${gained.join(', ')}`);
      return;
    }
    if (key === 'additionalProperties') {
      if (isObject(before) && isObject(after)) return compare(`${path}.*`, before, after);
      const isOpen = (value: unknown) =>
        value === undefined || value === true || isDeepStrictEqual(value, {});
      if (isOpen(before) && isOpen(after)) return;
      // Clients ignore fields that they do not know.
      return say(after === false || isOpen(before) ? side.narrower : 'compatible', path, change);
    }
    if (!constraints.test(key)) return say('unclassified', path, change);
    if (!before && before !== 0) return say(side.narrower, path, change);
    if (!after && after !== 0) return say(side.wider, path, change);
    const isBound = /min|max/i.test(key) && typeof before === 'number' && typeof after === 'number';
    if (!isBound) return say('unclassified', path, change);
    say(after > before === /min/i.test(key) ? side.narrower : side.wider, path, change);
  }

  function compareProperties(path: string, before: Keywords, after: Keywords) {
    const at = (name: string) => (path ? `${path}.${name}` : name);
    const [old, now] = [propertiesOf(before), propertiesOf(after)];
    const [wasRequired, isRequired] = [new Set(listOf(before.required)), new Set(listOf(after.required))];
    const removed = [...old.keys()].filter((name) => !now.has(name));
    const added = [...now.keys()].filter((name) => !old.has(name));
    const types = (schema: unknown, root: unknown) => alternativesOf(schema, root).map(typeOf).join();
    const [from = '', to = ''] = [removed[0], added[0]];
    const isOneForOne = removed.length === 1 && added.length === 1;
    if (isOneForOne && types(old.get(from), oldRoot) === types(now.get(to), newRoot)) {
      say('breaking', at(from), `was replaced by ${show(to)}`);
    } else {
      for (const name of removed) say('breaking', at(name), 'was removed');
      for (const name of added) {
        if (isRequired.has(name)) say(side.narrower, at(name), 'is new and required');
        else say('compatible', at(name), 'is new and optional');
      }
    }
    for (const name of new Set([...old.keys(), ...wasRequired, ...isRequired].map(String))) {
      if (old.has(name) !== now.has(name)) continue;
      if (isRequired.has(name) && !wasRequired.has(name)) say(side.narrower, at(name), 'is now required');
      if (wasRequired.has(name) && !isRequired.has(name)) say(side.wider, at(name), 'is now optional');
      compare(at(name), old.get(name), now.get(name));
    }
  }

  function compareAlternative(path: string, before: Keywords, after: Keywords) {
    compareProperties(path, before, after);
    if (!Array.isArray(before.items) && !Array.isArray(after.items)) {
      compare(`${path}[]`, before.items, after.items);
    } else if (!isSame(before.items, after.items)) compareKeyword(path, 'items', before.items, after.items);
    for (const key of Object.keys({ ...before, ...after })) {
      if (!structure.has(key) && !isSame(before[key], after[key])) {
        compareKeyword(path, key, before[key], after[key]);
      }
    }
  }

  function compare(path: string, before: unknown, after: unknown) {
    if (before === after || (isObject(before) && !isNew(before, after))) return;
    if (isObject(after) && !isObject(before) && !isNew(before, after)) return;
    const [old, now] = [alternativesOf(before, oldRoot), alternativesOf(after, newRoot)];
    const [oldTypes, newTypes] = [[...new Set(old.map(typeOf))], [...new Set(now.map(typeOf))]];
    const lacks = (types: string[], others: string[]) =>
      others.some((other) => !types.some((type) => covers(type, other)));
    const effects = [lacks(newTypes, oldTypes) && side.narrower, lacks(oldTypes, newTypes) && side.wider];
    if (effects.some(Boolean)) {
      const [from, to] = [oldTypes, newTypes].map((types) => types.join(' or ') || 'nothing');
      say(effects.includes('breaking') ? 'breaking' : 'compatible', path, `changed from ${from} to ${to}`);
    }
    for (const type of oldTypes) {
      const successor = newTypes.includes(type)
        ? type
        : newTypes.find((other) => covers(other, type) || covers(type, other));
      const were = old.filter((each) => typeOf(each) === type);
      const are = now.filter((each) => typeOf(each) === successor);
      if (successor) compareForms(path, were, are);
    }
  }

  /** Alternatives of one type, such as the shapes of a tagged union. */
  function compareForms(path: string, were: Keywords[], are: Keywords[]) {
    const lost = were.filter((before) => !are.some((after) => isSame(before, after)));
    const gained = are.filter((after) => !were.some((before) => isSame(before, after)));
    const [before, after] = [lost[0], gained[0]];
    if (!before && !after) return;
    if (!after) return say(side.narrower, path, 'lost one of its forms');
    if (!before) return say(side.wider, path, 'has a new form');
    if (lost.length === 1 && gained.length === 1) return compareAlternative(path, before, after);
    say('unclassified', path, 'changed in several of its forms');
  }

  compare('', oldRoot, newRoot);
  // A change that all alternatives share was found once for each.
  return [...new Map(found.map((difference) => [difference.message, difference])).values()];
}
