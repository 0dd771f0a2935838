import querystring from 'node:querystring';
import { valueAt } from './value-at.ts';

export type Keywords = Record<string, unknown>;

export const isObject = (value: unknown): value is Keywords =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** What a reference within `root` points to. Nothing is ever fetched. */
export function referenced(root: unknown, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(?:\/|$)/.test(reference)) return undefined;
  const steps = reference.split('/').slice(1);
  return valueAt(
    root,
    steps.map((step) => querystring.unescape(step).replaceAll('~1', '/').replaceAll('~0', '~')),
  );
}

/** A schema's keywords, with what generators wrap around them (`$ref`, a lone `allOf`, `const`) undone. */
function keywordsOf(schema: unknown, root: unknown, followed = new Set<unknown>()): Keywords {
  if (!isObject(schema) || followed.has(schema)) return {};
  followed.add(schema);
  const { $ref, allOf, const: constant, ...own } = schema;
  const target = referenced(root, $ref);
  const isLone = listOf(allOf).length === 1;
  return {
    ...(target === undefined ? $ref !== undefined && { $ref } : keywordsOf(target, root, followed)),
    ...(isLone ? keywordsOf(listOf(allOf)[0], root, followed) : allOf !== undefined && { allOf }),
    ...('const' in schema && { enum: [constant] }),
    ...own,
  };
}

/** The alternatives that a schema allows, each with at most one `type`. */
export function alternativesOf(schema: unknown, root: unknown, followed = new Set<unknown>()): Keywords[] {
  if (schema === false || followed.has(schema)) return [];
  const { anyOf, ...rest } = keywordsOf(schema, root);
  const { oneOf, ...shared } = rest;
  const branches = anyOf ?? oneOf;
  if (!Array.isArray(branches)) return [rest.type].flat().map((type) => ({ ...rest, type }));
  if (isObject(schema)) followed.add(schema);
  return branches
    .flatMap((branch) => alternativesOf(branch, root, followed))
    .map((branch) => ({ ...(anyOf ? rest : shared), ...branch, type: branch.type ?? rest.type }));
}

export function propertiesOf({ properties }: Keywords): Map<string, unknown> {
  return new Map(Object.entries(isObject(properties) ? properties : {}));
}
