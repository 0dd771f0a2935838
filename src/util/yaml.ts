import { readFileSync, statSync } from 'node:fs';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import type { z } from 'zod';
import { describeIssues, listingValidKeys, type Path } from './issues.ts';
import { InputError, throwIfAny, type Place } from './problem.ts';
import { decodeText } from './text.ts';

const maxBytes = 20 * 1024 * 1024;

interface YamlSource {
  text: string;
  document: Document;
  /** The position of the key or item at a path. If it is missing, that of the nearest parent. */
  placeOf(path: Path): Place;
}

export interface YamlFile<Value> extends YamlSource {
  value: Value;
}

/** A file that users type, as text. */
export function readTypedFile(path: string, file: string): string {
  if (statSync(path).size > maxBytes) throw new InputError({ file, message: 'is over the limit of 20 MB' });
  const bytes = readFileSync(path);
  try {
    return decodeText(bytes, { fatal: true });
  } catch {
    const line = decodeText(bytes).split('\uFFFD')[0]?.split('\n').length;
    throw new InputError({ file, line, message: 'is not UTF-8 text', hint: 'Save the file as UTF-8.' });
  }
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
    const start: unknown = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

const syntaxHints: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Remove or rename one of the two.',
  MULTIPLE_DOCS: 'Remove the `---` line between them.',
};
const quotingHint =
  'Check the indentation, and put quotes around text that holds ": " or starts with * { [ or @.';

export function readYaml(path: string, file: string): YamlSource {
  const text = readTypedFile(path, file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const problems = document.errors.map(({ pos, message, code }) => ({
    ...placeAt(pos[0]),
    message: code === 'MULTIPLE_DOCS' ? 'holds more than one YAML document' : `is not valid YAML: ${message}`,
    hint: syntaxHints[code] ?? quotingHint,
  }));
  const anchors = new Set<string | undefined>();
  visit(document, {
    Collection: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, alias) {
      if (anchors.has(alias.source)) return;
      const message = `is not valid YAML: "*${alias.source}" reads as an alias, and there is no such anchor`;
      problems.push({ ...placeAt(alias.range?.[0] ?? 0), message, hint: quotingHint });
    },
    Scalar(_, scalar) {
      anchors.add(scalar.anchor);
      // A version such as 1.10, or an id such as 007, must stay as it was typed.
      if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source)
        scalar.value = scalar.source;
    },
  });
  throwIfAny(
    [...new Map(problems.toReversed().map((problem) => [problem.line, problem])).values()].reverse(),
  );
  return { text, document, placeOf: (at) => placeAt(offsetOf(document, at)) };
}

export function plainValue({ document }: YamlSource, file: string): unknown {
  if (isScalar(document.contents) && document.contents.value === null) return undefined;
  try {
    return document.toJS({ maxAliasCount: 10_000 }) ?? undefined;
  } catch (error) {
    throw new InputError({ file, message: `is not valid YAML: ${(error as Error).message}` });
  }
}

/** Reads and validates a YAML file, reporting every problem by line. An empty file gives the schema `undefined`. */
export function parseYamlFile<Schema extends z.ZodType>(
  path: string,
  file: string,
  schema: Schema,
): YamlFile<z.output<Schema>> {
  return validateYaml(readYaml(path, file), file, schema);
}

export function validateYaml<Schema extends z.ZodType>(
  source: YamlSource,
  file: string,
  schema: Schema,
): YamlFile<z.output<Schema>> {
  const input = plainValue(source, file);
  const parsed = schema.safeParse(input, listingValidKeys);
  if (parsed.success) return { ...source, value: parsed.data };
  if (input === undefined) throw new InputError({ file, message: 'is empty', hint: 'See `verdicts init`.' });
  const problems = describeIssues(parsed.error, input).map(({ path: at, message, hint }) => ({
    ...source.placeOf(at),
    message,
    hint: at.at(-1) === 'status' ? 'Nobody types a status: it is derived from a recorded run.' : hint,
  }));
  throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}
