import { oneLine } from '../../util/printable.ts';
import { InputError, problemsIn, throwIfAny, type Problem } from '../../util/problem.ts';
import { valueAt } from '../../util/value-at.ts';
import { noteTotals, type Collector, type Totals } from './collector.ts';
import type { Reading } from '../../model/run.ts';
import { maxProblems, parseJson, problemAt, type JsonFile } from './json-file.ts';
import { NotAReport, readReports } from './reports.ts';

/** One entry of a report's list. Fields are named by dotted paths, and a bad one throws with its line. */
export interface Entry {
  value(field: string): unknown;
  /** A field as text. A list becomes lines. */
  text(field: string | undefined): string | undefined;
  required(field: string): string;
  /** What the word in a field means. */
  meaning<Meaning>(field: string, words: Record<string, Meaning>, hint?: string): Meaning;
}

interface JsonReader {
  /** What a file should be: "a CTRF report". */
  expected: string;
  /** The dotted path of the list. The file is the list when there is none. */
  list?: string;
  /** The dotted paths of the file's own totals. Those of one kind are added up. */
  totals?: Record<keyof Totals, string[]>;
  entry(entry: Entry, collector: Collector): void;
  /** Reads what the file says about the whole run. */
  header?(top: Entry, collector: Collector): void;
}

function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function entryAt(json: JsonFile, path: PropertyKey[], item: unknown): Entry {
  const value = (field: string) => valueAt(item, [field]) ?? valueAt(item, field.split('.'));
  const text = (field: string | undefined) => (field === undefined ? undefined : textOf(value(field)));
  function fail(field: string, message: string, hint?: string): never {
    throw new InputError(problemAt(json, [...path, ...field.split('.')], message, hint));
  }
  function required(field: string) {
    const found = text(field);
    if (found?.trim() && typeof value(field) !== 'object') return found;
    const fields = typeof item === 'object' && item && found === undefined ? Object.keys(item) : [];
    const hint = fields.length > 0 ? oneLine(`Its fields are: ${fields.join(', ')}.`, 200) : undefined;
    fail(field, `this result has no text in "${field}"`, hint);
  }
  function meaning<Meaning>(field: string, words: Record<string, Meaning>, hint?: string) {
    const word = required(field);
    if (Object.hasOwn(words, word)) return words[word] as Meaning;
    const known = `Known words: ${Object.keys(words).join(', ')}.`;
    fail(field, `unknown word "${oneLine(word, 80)}" in "${field}"`, hint ? `${known} ${hint}` : known);
  }
  return { value, text, required, meaning };
}

function parse(json: JsonFile, reader: JsonReader, collector: Collector) {
  const path = reader.list?.split('.') ?? [];
  const list = valueAt(json.value, path);
  if (!Array.isArray(list)) {
    const cause = reader.list ? `there is no list at "${reader.list}"` : 'it is not a list';
    throw new NotAReport(
      problemAt(json, path, `not ${reader.expected}: ${cause}`, 'Check the file and the format.'),
    );
  }
  const problems: Problem[] = [];
  const before = { ...collector.found };
  for (const [index, item] of list.entries()) {
    try {
      reader.entry(entryAt(json, [...path, index], item), collector);
    } catch (error) {
      if (problems.push(...problemsIn(error)) >= maxProblems) break;
    }
  }
  throwIfAny(problems);
  const top = entryAt(json, [], json.value);
  reader.header?.(top, collector);
  if (!reader.totals) return;
  const sum = (fields: string[]) =>
    fields.reduce((total, field) => total + (Number(top.text(field)) || 0), 0);
  const { tests, failures, skips } = reader.totals;
  noteTotals(collector, { tests: sum(tests), failures: sum(failures), skips: sum(skips) }, before);
}

/** Reads JSON files that each hold a list of results. */
export function readJsonReports(paths: string[], reader: JsonReader): Reading {
  return readReports(paths, {
    extensions: ['.json'],
    parse: (report, collector) => parse(parseJson(report.text(), report.file), reader, collector),
  });
}
