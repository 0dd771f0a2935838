import { isObject } from '../../../util/json-schema.ts';

interface HeaderParameter {
  name: unknown;
  type: unknown;
  /** Its place in a call's arguments. Absent if it is not reached through `properties` alone. */
  path?: string[];
}

export const validHeaderName = /^[\w!#$%&'*+.^`|~-]+$/;

/** Keywords whose values are data, not schemas. */
const holdsData = ['const', 'default', 'enum', 'examples'];

/** The parts of an input schema that have `x-mcp-header`. */
export function headerParameters(schema: unknown, path: string[] | null = []): HeaderParameter[] {
  if (Array.isArray(schema)) return schema.flatMap((each) => headerParameters(each, null));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword === 'x-mcp-header')
      return { name: value, type: schema.type, path: path?.length ? path : undefined };
    if (keyword !== 'properties') return holdsData.includes(keyword) ? [] : headerParameters(value, null);
    return Object.entries(isObject(value) ? value : {}).flatMap(([name, each]) =>
      headerParameters(each, path && [...path, name]),
    );
  });
}
