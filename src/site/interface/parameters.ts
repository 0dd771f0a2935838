import { alternativesOf, listOf, propertiesOf, type Keywords } from '../../util/json-schema.ts';
import { aside, code, type Blocks } from '../document/nodes.ts';
import { plainRow, table } from '../parts/table.ts';
import { brief } from '../parts/words.ts';

interface Field {
  path: string;
  type: string;
  isRequired: boolean;
  /** Its `description` and `default`. */
  keywords: Keywords;
}

function typeText(schema: unknown, root: unknown, isItem = false): string {
  const types = alternativesOf(schema, root).flatMap(({ type, enum: values, items }) => {
    if (Array.isArray(values)) return values.map((value) => JSON.stringify(value));
    if (type === 'array' && items && !isItem) return `array of ${typeText(items, root, true)}`;
    return typeof type === 'string' ? type : 'any';
  });
  return [...new Set(types)].join(' | ') || 'nothing';
}

/** A schema's fields, with those of objects inside it. A shape that is used twice is opened once. */
export function fieldsOf(schema: unknown, root = schema, outer = '', opened = new Set<unknown>()): Field[] {
  return alternativesOf(schema, root).flatMap((form) => {
    const shape = form.properties ?? form.items;
    if (!shape || opened.has(shape)) return [];
    opened.add(shape);
    if (!form.properties) return fieldsOf(form.items, root, `${outer}[]`, opened);
    return [...propertiesOf(form)].flatMap(([name, field]) => {
      const path = outer ? `${outer}.${name}` : name;
      const isRequired = listOf(form.required).includes(name);
      const keywords = Object.assign({}, ...alternativesOf(field, root), field) as Keywords;
      return [
        { path, type: typeText(field, root), isRequired, keywords },
        ...fieldsOf(field, root, path, opened),
      ];
    });
  });
}

export function fieldTable(kind: 'Parameter' | 'Output field', owner: string, schema: unknown): Blocks {
  const rows = fieldsOf(schema).map(({ path, type, isRequired, keywords: { description, default: usual } }) =>
    plainRow(
      [code(brief(path) || '""'), aside(isRequired ? 'required' : 'optional')],
      [code(brief(type)), usual !== undefined && aside(['default ', code(brief(JSON.stringify(usual)))])],
      typeof description === 'string' && brief(description),
    ),
  );
  return table('fields', `${kind}s of ${owner}`, [kind, 'Type', 'The server says'], rows);
}
