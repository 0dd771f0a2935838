import type { TableCell, TableRow } from 'mdast';
import { box, phrasing, type Attributes, type Block, type Inline } from '../document/nodes.ts';

export const cell = (content: Inline, attributes?: Attributes): TableCell => ({
  type: 'tableCell',
  data: { attributes },
  children: phrasing(content),
});

/** A row whose first cell is its header. */
export function row(header: Inline, cells: TableCell[], attributes?: Attributes): TableRow {
  const first: TableCell = { ...cell(header), data: { tag: 'th', attributes: { scope: 'row' } } };
  return { type: 'tableRow', data: { attributes }, children: [first, ...cells] };
}

export const plainRow = (header: Inline, ...cells: Inline[]): TableRow =>
  row(
    header,
    cells.map((content) => cell(content)),
  );

/** A table in a frame that the keyboard can scroll. `kind` picks its layout in the style sheet. */
export function table(kind: string, label: string, head: Inline[], rows: TableRow[]): Block | undefined {
  if (rows.length === 0) return undefined;
  const header: TableRow = { type: 'tableRow', children: head.map((words) => cell(words, { scope: 'col' })) };
  const width = head.length <= 3 ? 'narrow' : head.length <= 6 ? 'medium' : 'broad';
  const frame = {
    class: `vd-table vd-${kind} vd-${width}`,
    role: 'group',
    'aria-label': label,
    tabindex: 0,
    style: width === 'narrow' ? undefined : `--vd-columns:${head.length}`,
  };
  return box(frame, { type: 'table', children: [header, ...rows] });
}
