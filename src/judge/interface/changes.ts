import { isDeepStrictEqual } from 'node:util';
import { impactNames, itemKey, itemKinds } from '../../model/interface.ts';
import type { Interface, InterfaceChange, Item } from '../../model/interface.ts';
import { schemaChanges, type Difference } from './schema-changes.ts';

/** One target's interface at two times. Either is absent where its run did not see one. */
interface InterfacePair {
  target: string;
  before?: Interface;
  after?: Interface;
}

function annotationChanges(before: Item, after: Item): Difference[] {
  return Object.keys({ ...before.annotations, ...after.annotations }).flatMap((name): Difference[] => {
    const [old, now] = [before.annotations?.[name], after.annotations?.[name]];
    const [promised, promises] = [before.guarantees?.[name], after.guarantees?.[name]];
    if (isDeepStrictEqual(old, now)) return [];
    const [from, to] = [old, now].map((value) => JSON.stringify(value) ?? 'unset');
    const message = `annotation ${name} changed from ${from} to ${to}`;
    if (promised === undefined || promises === undefined) return [{ impact: 'unclassified', message }];
    return [{ impact: promised && !promises ? 'breaking' : 'compatible', message }];
  });
}

function outputChanges({ output: before }: Item, { output: after }: Item): Difference[] {
  if (before === undefined)
    return after === undefined ? [] : [{ impact: 'compatible', message: 'now has an output schema' }];
  if (after === undefined) return [{ impact: 'breaking', message: 'no longer has an output schema' }];
  return schemaChanges('output', before, after);
}

function itemChanges(before?: Item, after?: Item): Difference[] {
  if (!before) return [{ impact: 'compatible', message: 'added' }];
  if (!after) return [{ impact: 'breaking', message: 'removed' }];
  const reworded = (['title', 'description'] as const).filter((key) => before[key] !== after[key]);
  return [
    ...schemaChanges('input', before.input, after.input),
    ...outputChanges(before, after),
    ...annotationChanges(before, after),
    ...reworded.map((key): Difference => ({ impact: 'wording', message: `has a different ${key}` })),
  ];
}

function* changesBetween(before: Interface, after: Interface): Generator<Omit<InterfaceChange, 'targets'>> {
  // Resources are a subject's data, which may change at any time.
  for (const kind of itemKinds.filter((each) => each !== 'resource')) {
    const [wasUnread, isUnread] = [before, after].map(({ unread }) => unread?.includes(kind));
    if (wasUnread || isUnread) {
      yield {
        kind,
        impact: 'unclassified',
        message: `could not be read to its end ${isUnread ? 'now' : 'before'}`,
      };
      continue;
    }
    const [old, now] = [before, after].map(
      ({ items }) => new Map(items.filter((item) => item.kind === kind).map((item) => [itemKey(item), item])),
    ) as [Map<string, Item>, Map<string, Item>];
    for (const [key, { name }] of new Map([...old, ...now])) {
      for (const difference of itemChanges(old.get(key), now.get(key))) yield { kind, name, ...difference };
    }
  }
}

/** What changed in the interfaces, worst first. A change that several targets saw is listed once. */
export function interfaceChanges(pairs: InterfacePair[]): InterfaceChange[] {
  const changes = new Map<string, InterfaceChange>();
  for (const { target, before, after } of pairs) {
    for (const change of before && after ? changesBetween(before, after) : []) {
      const key = JSON.stringify(change);
      changes.set(key, { ...change, targets: [...(changes.get(key)?.targets ?? []), target] });
    }
  }
  return [...changes.values()].sort((a, b) => impactNames.indexOf(a.impact) - impactNames.indexOf(b.impact));
}
