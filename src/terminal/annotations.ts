import { posix } from 'node:path';
import { gateCauses, type Gate } from '../model/gate.ts';
import { messageLine } from '../util/printable.ts';
import type { Problem } from '../util/problem.ts';
import { itemName } from './gate.ts';

// GitHub shows ten annotations a step, so a few of each cause say more than many of the first.
const perCause = 5;

const escaped = (text: string, special: RegExp) => messageLine(text).replace(special, encodeURIComponent);

function annotation(
  level: string,
  title: string,
  { file, line, message, hint }: Problem,
  folder: string,
): string {
  const properties = Object.entries({ file: file && posix.join(folder, file), line, title })
    .flatMap(([key, value]) => (value ? `${key}=${escaped(String(value), /[%:,]/g)}` : []))
    .join(',');
  return `::${level} ${properties}::${escaped([message, hint].filter(Boolean).join(' '), /%/g)}`;
}

/** Workflow commands for GitHub Actions. `folder` is the project's path within its repository. */
export function annotations(gate: Gate, typed: Problem[], folder: string): string[] {
  const errors = gate.causes.flatMap(({ cause, items }) =>
    items.slice(0, perCause).map((item) => {
      const { title, remedy: hint } = gateCauses[cause];
      return annotation(
        'error',
        title,
        { ...item, message: `${itemName(item)}: ${item.message}`, hint },
        folder,
      );
    }),
  );
  return [
    ...errors,
    ...typed.map((problem) => annotation('error', 'Typed status', problem, folder)),
    ...gate.notices.map((item) =>
      annotation('notice', 'Baseline', { ...item, message: `${itemName(item)}: ${item.message}` }, folder),
    ),
  ];
}
