import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { interfaceChanges } from '../../../src/judge/interface/changes.ts';
import { schemaChanges } from '../../../src/judge/interface/schema-changes.ts';

const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
const [text, whole] = [{ type: 'string' }, { type: 'integer' }];
const lines = (changes) => changes.map(({ impact, message }) => `${impact}: ${message}`);
const ofInput = (before, after) => lines(schemaChanges('input', before, after));
const impactsOf = (side, before, after) =>
  schemaChanges(side, object({ a: before }), object({ a: after })).map(({ impact }) => impact);

describe('a change to a schema', () => {
  test.each([
    ['a type', { type: ['string', 'null'] }, text],
    ['an optional type as Pydantic writes it', { anyOf: [text, { type: 'null' }] }, text],
    ['a number to a whole one', { type: 'number' }, whole],
    ['anything to a string', {}, text],
    ['an enum', { ...text, enum: ['a', 'b'] }, { ...text, enum: ['a'] }],
    ['an enum to a constant', { enum: ['a', 'b'] }, { const: 'a' }],
    ['a string to an enum', text, { ...text, enum: ['a'] }],
    ['a minimum', { ...whole, minimum: 0 }, { ...whole, minimum: 1 }],
    ['a maximum', { ...text, maxLength: 9 }, { ...text, maxLength: 0 }],
    ['a string to a pattern', text, { ...text, pattern: '^a' }],
    ['the items of a list', { type: 'array', items: {} }, { type: 'array', items: text }],
    ['a field to a required one', object({ b: text }), object({ b: text }, ['b'])],
    ['a union', { oneOf: [object({ b: text }), object({ c: text })] }, { oneOf: [object({ b: text })] }],
  ])('that narrows %s breaks an input, and the reverse breaks an output', (_, wide, narrow) => {
    expect(impactsOf('input', wide, narrow)).toEqual(['breaking']);
    expect(impactsOf('input', narrow, wide)).toEqual(['compatible']);
    expect(impactsOf('output', wide, narrow)).toEqual(['compatible']);
    expect(impactsOf('output', narrow, wide)).toEqual(['breaking']);
  });

  test('names the parameter that was renamed, added or removed', () => {
    expect(ofInput(object({ text }, ['text']), object({ body: text }, ['body']))).toEqual([
      'breaking: parameter "text" was replaced by "body"',
    ]);
    expect(ofInput(object({ a: text }), object({ b: whole, c: whole }, ['b']))).toEqual([
      'breaking: parameter "a" was removed',
      'breaking: parameter "b" is new and required',
      'compatible: parameter "c" is new and optional',
    ]);
  });

  test('is found behind a reference, also in a schema that refers to itself', () => {
    const tree = (label) => ({
      ...object({ root: { $ref: '#/$defs/Node' } }),
      $defs: { Node: object({ label, children: { type: 'array', items: { $ref: '#/$defs/Node' } } }) },
    });
    expect(ofInput(tree(text), tree(text))).toEqual([]);
    expect(ofInput(tree(text), tree(whole))[0]).toBe(
      'breaking: parameter "root.label" changed from string to integer',
    );
  });

  test('is none where a generator only writes the same schema in another way', () => {
    const inline = object({ a: { type: ['string', 'null'] }, b: { enum: [1, 2] } }, ['a', 'b']);
    const referring = object({ b: { enum: [2, 1] }, a: { allOf: [{ $ref: '#/$defs/A' }] } }, ['b', 'a'], {
      $defs: { A: { anyOf: [{ type: 'null' }, text] } },
      additionalProperties: true,
    });
    expect(ofInput(inline, referring)).toEqual([]);
  });

  test('says so where it cannot be classed, and tells wording apart', () => {
    expect(impactsOf('input', { ...text, pattern: 'a' }, { ...text, pattern: 'b' })).toEqual([
      'unclassified',
    ]);
    expect(impactsOf('input', { ...whole, default: 1 }, { ...whole, default: 2 })).toEqual(['unclassified']);
    expect(impactsOf('input', text, { ...text, description: 'Words' })).toEqual(['wording']);
    const hidden = (not) => ({ not: { $ref: '#/$defs/A' }, $defs: { A: not } });
    expect(schemaChanges('input', hidden(text), hidden(whole))).toMatchObject([{ impact: 'unclassified' }]);
  });

  test('is none between any value and its copy, and no value stops the comparison', () => {
    const key = fc.constantFrom(
      'type',
      '$ref',
      'anyOf',
      'allOf',
      'items',
      'properties',
      'required',
      'enum',
      'a',
    );
    const values = [fc.constantFrom('#', '#/a', '#/properties/a', 'string', 'a', true, false, null, 1)];
    const schema = fc.anything({ key, values, maxDepth: 4 });
    const property = fc.property(schema, schema, (one, other) => {
      schemaChanges('input', one, other);
      expect(schemaChanges('input', one, structuredClone(one))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('a change to an interface', () => {
  const tool = (name, more) => ({ kind: 'tool', name, ...more });
  const between = (before, after) =>
    interfaceChanges([{ target: 'server', before: { items: before }, after: { items: after } }]);

  test('is listed worst first, and once for all the targets that saw it', () => {
    const before = { items: [tool('a', { description: 'Old' }), tool('b')] };
    const after = { items: [tool('a', { description: 'New' }), { kind: 'prompt', name: 'b' }] };
    const changes = interfaceChanges(['one', 'two'].map((target) => ({ target, before, after })));
    expect(lines(changes)).toEqual([
      'breaking: removed',
      'compatible: added',
      'wording: has a different description',
    ]);
    expect(changes[0]).toMatchObject({ kind: 'tool', name: 'b', targets: ['one', 'two'] });
  });

  test('breaks when a tool withdraws a guarantee or its output schema', () => {
    const hinted = (value) => [
      tool('a', { annotations: { readOnlyHint: value }, guarantees: { readOnlyHint: value } }),
    ];
    expect(lines(between(hinted(true), hinted(false)))).toEqual([
      'breaking: annotation readOnlyHint changed from true to false',
    ]);
    expect(between(hinted(false), hinted(true))).toMatchObject([{ impact: 'compatible' }]);
    expect(between([tool('a')], [tool('a', { annotations: { cost: 2 } })])).toMatchObject([
      { impact: 'unclassified' },
    ]);
    expect(between([tool('a', { output: text })], [tool('a')])).toMatchObject([{ impact: 'breaking' }]);
  });

  test('is no removal where the list could not be read, or the run saw no interface', () => {
    const before = { items: [tool('a')] };
    expect(
      lines(interfaceChanges([{ target: 'server', before, after: { items: [], unread: ['tool'] } }])),
    ).toEqual(['unclassified: could not be read to its end now']);
    expect(interfaceChanges([{ target: 'server', before }])).toEqual([]);
  });
});
