import { looksRandom } from '../../util/recognise-secrets.ts';

export const mark = '[redacted]';

export type Rule = [pattern: RegExp, replacement: string | ((match: string, ...groups: string[]) => string)];

const maxPatternLength = 500;

const hexOf = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, '0');
const anyCase = (hex: string) => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/** A pattern for a value, with each of its signs as it is, URL-encoded, or escaped for JSON, HTML or Python. */
export function spellings(value: string): string {
  const pattern = value.slice(0, maxPatternLength).replace(/[^A-Za-z0-9]/gu, (sign) => {
    const units = sign.split('').map(hexOf);
    const bytes = [...Buffer.from(sign)].map((byte) => anyCase(byte.toString(16).padStart(2, '0')));
    const forms = [
      '&(?:amp;)?#?\\w{2,8};',
      `\\\\{0,3}${units.map((hex) => `\\u${hex}`).join('')}`,
      bytes.map((byte) => `(?:%(?:25)?|\\\\{1,2}x)${byte}`).join(''),
      units.map((hex) => `\\\\{1,2}(?:u${anyCase(hex)}|x${anyCase(hex.slice(2))})`).join(''),
      // Go writes a space in a test's name as an underscore.
      ...({ ' ': ['[+_]'], "'": ["'\\\\''", "''"], '\t': ['\\\\t', ' '] }[sign] ?? []),
    ];
    return `(?:${forms.join('|')})`;
  });
  return value.length > maxPatternLength ? `${pattern}\\S*` : pattern;
}

export const isWord = (value: string): boolean => /^(?:[A-Za-z][a-z]{0,10}|\d{1,11})$/.test(value);

const base64 = (bytes: Buffer) => bytes.toString('base64').replace(/=+$/, '');

/** Finds each value whole, in any of its spellings. */
export function wholeValueRules(values: string[], replacement: Rule[1] = mark): Rule[] {
  if (values.length === 0) return [];
  const encoded = values.filter((value) => value.length >= 8).map((value) => base64(Buffer.from(value)));
  const patterns = [...new Set([...values, ...values.map((value) => value.normalize('NFD')), ...encoded])]
    .sort((a, b) => b.length - a.length)
    // A password such as "postgres" must leave "postgresql" alone.
    .map((value) =>
      isWord(value)
        ? `(?<=^|[^A-Za-z0-9]|%[0-9A-Fa-f]{2}|\\\\n|\\s-p)${value}(?![A-Za-z0-9])`
        : spellings(value),
    );
  return [[new RegExp(patterns.join('|'), 'g'), replacement]];
}

/** Finds a value in any case, with other signs amid it: wrapped, made into a slug, or `abc[def]` in a diff. */
function brokenUpRules(values: string[]): Rule[] {
  const patterns = values.flatMap((value) => {
    const letters = value.match(/[A-Za-z0-9]/g) ?? [];
    const isTelling = letters.length >= (looksRandom(value, 0) ? 10 : 16) && letters.length <= 200;
    return isTelling ? letters.join('[^A-Za-z0-9]{0,12}') : [];
  });
  return patterns.length > 0 ? [[new RegExp(patterns.join('|'), 'gi'), mark]] : [];
}

const pieceLength = 12;
const longRun = new RegExp(`(?<![A-Za-z0-9])[A-Za-z0-9]{${pieceLength},}`, 'g');

const piecesOf = (run: string) =>
  Array.from({ length: run.length - pieceLength + 1 }, (_, at) =>
    run.slice(at, at + pieceLength).toLowerCase(),
  );

/** Finds a piece of a value that was cut, or is in hex, or in Base64 among other bytes. */
function pieceRules(values: string[]): Rule[] {
  const forms = values.flatMap((value) => {
    const bytes = Buffer.from(value);
    // Base64 depends on where the value starts in its group of three bytes.
    const shifted = [0, 1, 2].map((start) => base64(bytes.subarray(start)).slice(0, -1));
    const random = (value.match(longRun) ?? []).filter((run) => looksRandom(run));
    return [...random, ...shifted, ...(bytes.length >= 8 ? [bytes.toString('hex')] : [])];
  });
  const pieces = new Set(forms.flatMap((form) => form.match(longRun) ?? []).flatMap(piecesOf));
  const holdsPiece = (run: string) => looksRandom(run) && piecesOf(run).some((piece) => pieces.has(piece));
  return pieces.size > 0 ? [[longRun, (run) => (holdsPiece(run) ? mark : run)]] : [];
}

const endLength = 6;
const elision = String.raw`(?:\.\.\.|…|\[\d+ chars\])`;

/** Test runners shorten a long value to its ends, as in `'sk-abcdef...uvwxyz'`. */
function shortenedRules(values: string[]): Rule[] {
  if (values.length === 0) return [];
  const part = (value: string, from: number, to?: number) => spellings([...value].slice(from, to).join(''));
  const middle = (value: string) =>
    `[${[...new Set(value.split(''))].map((unit) => `\\u${hexOf(unit)}`).join('')}]{0,${value.length}}`;
  const starts = values.map((value) => `${part(value, 0, endLength)}${middle(value)}?`);
  const ends = values.map((value) => middle(value) + part(value, -endLength));
  return [
    [new RegExp(`(?:${starts.join('|')})(?=['" ]?${elision})`, 'g'), mark],
    [new RegExp(`(${elision})(?:${ends.join('|')})`, 'g'), `$1${mark}`],
  ];
}

/** Finds what a test runner or an encoding has made of these values. */
export function respelledRules(values: string[]): Rule[] {
  return [...brokenUpRules(values), ...shortenedRules(values), ...pieceRules(values)];
}
