import { folderRules, pathRules } from './redact-paths.ts';
import { applying, hexOf, spellings, type Rule } from './redact-rules.ts';
import type { Secrets } from './secrets.ts';

export const mark = '[redacted]';

export interface Redactor {
  /** For messages, logs and commands. */
  text(text: string): string;
  /** For ids and titles, which users type and compare: only what is surely a secret or this machine's path. */
  name(name: string): string;
}

const isWord = (value: string) => /^(?:[A-Za-z][a-z]{0,10}|\d{1,11})$/.test(value);

function secretRules(values: string[]): Rule[] {
  if (values.length === 0) return [];
  const encoded = values
    .filter((value) => value.length >= 12)
    .map((value) => Buffer.from(value).toString('base64').replace(/=+$/, ''));
  const patterns = [...values, ...encoded]
    .sort((a, b) => b.length - a.length)
    // A password such as "postgres" must leave "postgresql" alone.
    .map((value) =>
      isWord(value) ? `(?<=^|[^A-Za-z0-9]|%[0-9A-Fa-f]{2}|\\\\n)${value}(?![A-Za-z0-9])` : spellings(value),
    );
  return [[new RegExp(patterns.join('|'), 'g'), mark]];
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

const certainTokens: Rule[] = [
  [/:\/\/[^\s/?#"'<>$]{1,256}@/g, `://${mark}@`],
  [
    /\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_[A-Za-z0-9]{36}|xox[abeprs]-[\w-]{10,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|sk-(?=[\w-]{0,40}\d)[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|eyJ[\w-]{8,4000}\.[\w-]{8,}\.[\w-]*)/g,
    mark,
  ],
];

const keyName = '(?:token|secret|password|passwd|api[_-]?key|session[_-]?id)';
// Unlike the word in "Bearer authentication", a credential is long, or has a digit.
const credential = '(?:(?=[\\w.~+/-]{0,40}\\d)[\\w.~+/-]{8,}|[\\w.~+/-]{24,})=*';

const likelyTokens: Rule[] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g, mark],
  [
    new RegExp(`\\b(Bearer |DPoP |Authorization\\\\?["']?: ?\\\\?["']?\\w+ )${credential}`, 'gi'),
    `$1${mark}`,
  ],
  [
    new RegExp(`([?&](?:[\\w-]{0,30}${keyName}|key|code|sig|signature)=)[^\\s&"'<>\\\\$[]+`, 'gi'),
    `$1${mark}`,
  ],
  [new RegExp(`(${keyName}\\\\?["']?(?:=|: ?)\\\\?["']?)${credential}`, 'gi'), `$1${mark}`],
];

/** Takes out the secrets, tokens and absolute paths. `root` is the project's folder. */
export function createRedactor(secrets: Secrets, root: string): Redactor {
  const all = [...secrets.keys()];
  const sure = all.filter((value) => !isWord(value) && value.length >= (secrets.get(value) ? 6 : 12));
  const folders = folderRules(root);
  const ofPaths = applying(folders);
  const ofTokens = applying([...secretRules(sure), ...certainTokens]);
  return {
    // Folders first, so that a command's use of ${PWD} does not hide each path as a secret.
    text: applying([
      ...folders,
      ...secretRules(all),
      ...shortenedRules(sure),
      ...certainTokens,
      ...likelyTokens,
      ...pathRules,
    ]),
    name: (name) => ofTokens(/(?<![\w.-])[/\\]/.test(name) ? ofPaths(name) : name),
  };
}
