import { clip } from './files.ts';

const longestValue = 800;

/** A value as JSON, so that every space shows. Characters that look like a space, or like nothing, are escaped. */
const quoted = (value: unknown) =>
  JSON.stringify(value).replace(
    /[^\P{Z} ]|\p{Cf}/gu,
    (sign) => `\\u${sign.codePointAt(0)?.toString(16).padStart(4, '0')}`,
  );

/** The lines of a message that give an expected and an actual value. Either may be absent. */
export function comparisonLines(expected: unknown, actual: unknown): string[] {
  const [wanted, found] = [expected, actual].map((value) =>
    value === undefined ? undefined : quoted(value),
  );
  const lines = [
    wanted && `expected: ${clip(wanted, longestValue)}`,
    found && `actual:   ${clip(found, longestValue)}`,
  ];
  if (wanted && found && wanted !== found && Math.max(wanted.length, found.length) > longestValue) {
    let same = 0;
    while (wanted[same] === found[same]) same++;
    lines.push(`They first differ at character ${same + 1}.`);
  }
  return lines.filter((line) => line !== undefined);
}
