import { sha256 } from '../../util/names.ts';
import { isWord, respelledRules, wholeValueRules, type Rule } from './known-values.ts';
import { folderRules, homeRule, pathRules } from './paths.ts';
import type { Secrets } from './secrets.ts';
import { tokensInNames, tokensInText } from './tokens.ts';

export interface Redactor {
  /** For messages, logs and commands. */
  text(text: string): string;
  /** For ids and titles, which users type and compare: only what is surely a secret or this machine's path. */
  name(name: string): string;
  /** Tells apart names that are redacted alike. A known secret counts by its source, so the tag outlives it. */
  tag(name: string): string;
}

function applying(rules: Rule[]): (text: string) => string {
  return (text) =>
    rules.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement as string), text);
}

/** How long a value must be to be cut from an id, where a chance match does harm. */
const minLengthInNames = { certain: 6, likely: 12, possible: Infinity };

/** Takes out the secrets, tokens and absolute paths. `root` is the project's folder. */
export function createRedactor(secrets: Secrets, root: string): Redactor {
  const sure = [...secrets]
    .filter(([value, { certainty }]) => !isWord(value) && value.length >= minLengthInNames[certainty])
    .map(([value]) => value);
  const respelled = respelledRules(
    sure.filter((value) => secrets.get(value)?.certainty === 'certain' || /^[\w+/=.~-]+$/.test(value)),
  );
  const folders = folderRules(root);
  const ofPaths = applying([...folders, homeRule]);
  const ofSecrets = applying([...wholeValueRules(sure), ...respelled, ...tokensInNames]);
  const withSources = applying(wholeValueRules(sure, (value) => secrets.get(value)?.source || value));
  return {
    // Folders first, so that a command's use of ${PWD} does not hide each path as a secret.
    text: applying([
      ...folders,
      ...wholeValueRules([...secrets.keys()]),
      ...respelled,
      ...tokensInText,
      ...pathRules,
    ]),
    name: (name) => ofSecrets(/(?<![\w.-])[/\\]/.test(name) ? ofPaths(name) : name),
    tag: (name) => sha256(withSources(name.replaceAll(root, '.'))).slice(0, 8),
  };
}
