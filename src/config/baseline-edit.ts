import { isMap, isNode, isSeq, parseDocument, stringify, type YAMLMap } from 'yaml';
import type { Addition, Revision } from '../judge/baseline-update.ts';

// The file is edited as text, so that all that is not changed stays exactly as the user wrote it.

interface Edit {
  start: number;
  end: number;
  text: string;
}

function applyEdits(text: string, edits: Edit[]): string {
  let position = 0;
  const parts = edits
    .toSorted((a, b) => a.start - b.start)
    .map((edit) => {
      const before = text.slice(position, edit.start);
      position = edit.end;
      return before + edit.text;
    });
  return parts.join('') + text.slice(position);
}

const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
const afterLine = (text: string, offset: number) => text.indexOf('\n', offset - 1) + 1;

/** Where the last value of an entry ends. Comments after it may be about the next entry. */
function valuesEnd(node: unknown): number {
  const last: unknown =
    isMap(node) && !node.flow ? node.items.at(-1)?.value : isSeq(node) && !node.flow && node.items.at(-1);
  if (isNode(last)) return valuesEnd(last);
  return (isNode(node) && node.range?.[1]) || 0;
}

function setField(text: string, entry: YAMLMap, key: string, value: string): Edit {
  const written = JSON.stringify(value);
  const current: unknown = entry.get(key, true);
  if (isNode(current) && current.range)
    return { start: current.range[0], end: current.range[1], text: written };
  const start = entry.range?.[0] ?? 0;
  if (entry.flow) return { start: start + 1, end: start + 1, text: ` ${key}: ${written},` };
  const end = afterLine(text, valuesEnd(entry));
  return { start: end, end, text: `${' '.repeat(start - lineStart(text, start))}${key}: ${written}\n` };
}

function reviseEntry(text: string, node: YAMLMap, { entry, replacements }: Revision): Edit {
  let start = lineStart(text, node.range?.[0] ?? 0);
  // The dash may stand on a line above the entry's first key.
  while (start > 1 && !/^ *-\s/.test(text.slice(start, afterLine(text, start + 1))))
    start = lineStart(text, start - 1);
  const end = afterLine(text, valuesEnd(node));
  const copies = replacements.map((fields) => {
    const edits = (['target', 'reviewedOn'] as const).flatMap((key) =>
      fields[key] === undefined || fields[key] === entry[key] ? [] : setField(text, node, key, fields[key]),
    );
    const shifted = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    return applyEdits(text.slice(start, end), shifted);
  });
  return { start, end, text: copies.join('') };
}

function additionText({ message, scenario, check, target, ...terms }: Addition): string {
  const exact = (id?: string) => id?.replaceAll('*', '\\*');
  const text = stringify([{ target, scenario: exact(scenario), check: exact(check), ...terms }], {
    lineWidth: 0,
  });
  return message ? text.replace(/^ {2}reason: ""$/m, (line) => `${line} # The run says: ${message}`) : text;
}

/** Turns a flow list such as `[a, b]` into a block list, whose entries can be edited as whole lines. */
function asBlockList(source: string): string {
  const text = source === '' || source.endsWith('\n') ? source : `${source}\n`;
  const document = parseDocument(text);
  const list = document.contents;
  if (!isSeq(list) || !list.flow) return text;
  if (list.items.length === 0)
    return applyEdits(text, [{ start: list.range[0], end: list.range[1], text: '' }]);
  list.flow = false;
  return document.toString({ lineWidth: 0 });
}

/** `revisions` holds each changed entry by its position in the file. */
export function editBaseline(
  source: string,
  revisions: Map<number, Revision>,
  additions: Addition[],
): string {
  const text = asBlockList(source);
  const list = parseDocument(text).contents;
  const nodes = isSeq(list) ? list.items : [];
  const edits = [...revisions].flatMap(([index, revision]) => {
    const node = nodes[index];
    return isMap(node) ? reviseEntry(text, node, revision) : [];
  });
  const indent = /^ *(?=-\s)/m.exec(text)?.[0] ?? '';
  const added = additions.map((addition) => additionText(addition).replace(/^(?=.)/gm, indent));
  return applyEdits(text, edits) + added.join('');
}
