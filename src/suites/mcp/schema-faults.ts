import { z } from 'zod';
import { formatPath } from '../../util/issues.ts';
import { sha256 } from '../../util/names.ts';
import { valueAt } from '../../util/value-at.ts';
import { clip } from '../reading/files.ts';
import { pointerPath } from './connection/messages.ts';

const faultSchema = z.object({
  text: z.string(),
  path: z.array(z.union([z.string(), z.number()])),
  /** Identifies the message, which is not kept. */
  digest: z.string(),
});

/** One place at which a message breaks the specification's schema. */
export type SchemaFault = z.output<typeof faultSchema>;

const violationSchema = z.object({ context: z.string(), errors: z.array(z.string()), message: z.unknown() });

const maxFaults = 5;

const requiredByType = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['name', 'uri']],
  ['resource', ['resource']],
]);

export function messageDigest(message: unknown): string {
  return sha256(JSON.stringify(message) ?? '').slice(0, 12);
}

/** The suite's validator lists why a value fails every branch of a union. This keeps the error nearest to the cause. */
function faultOf({ context, errors, message }: z.output<typeof violationSchema>): SchemaFault[] {
  const parsed = errors.flatMap((error) => {
    const [, pointer, rule = '', ofResult] = /^\w+((?:\/[^:]*)?): (.*?)( \(result of .*)?$/.exec(error) ?? [];
    return pointer === undefined ? [] : { path: pointerPath(`${ofResult ? '/result' : ''}${pointer}`), rule };
  });
  const isOtherType = ({ path, rule }: (typeof parsed)[number]) =>
    path.at(-1) === 'type' && rule.includes('constant');
  const [deepest] = parsed
    .filter((each) => !isOtherType(each))
    .toSorted((a, b) => b.path.length - a.path.length);
  const { path } = deepest ?? parsed[0] ?? {};
  if (!path) return [];

  const here = parsed.filter((each) => each.path.join() === path.join()).map(({ rule }) => rule);
  const rules = [...new Set(here)].filter((rule) => !rule.includes('anyOf'));
  let text = rules.join(rules.length < new Set(here).size ? ', or ' : ', and ');
  if (parsed.some((each) => isOtherType(each) && each.path.slice(0, -1).join() === path.join())) {
    const type = valueAt(message, [...path, 'type']);
    const missing = requiredByType
      .get(String(type))
      ?.filter((key) => valueAt(message, [...path, key]) === undefined);
    text = missing?.length
      ? `has the type "${type}", and lacks ${missing.join(' and ')}`
      : 'fits none of the types that the schema allows there';
  }
  const place = formatPath(path) || 'the message';
  return [{ text: clip(`${place} ${text} (${context})`, 500) ?? '', path, digest: messageDigest(message) }];
}

/** The faults in the `details` of the suite's schema check, or in Verdicts' stored copy of those details. */
export function schemaFaults(details: unknown): SchemaFault[] {
  const kept = z.array(faultSchema).safeParse(valueAt(details, ['faults'])).data;
  const violations = z.array(violationSchema).safeParse(valueAt(details, ['violations'])).data ?? [];
  const distinct = new Map(violations.flatMap(faultOf).map((fault) => [fault.text, fault]));
  return kept ?? [...distinct.values()].slice(0, maxFaults);
}
