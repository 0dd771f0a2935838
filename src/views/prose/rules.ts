import type { Config } from '../../model/config.ts';
import { notProse, type Passage } from './passages.ts';
import { assertionPatterns, hedges, statusMarks, statusWords, tallyPatterns } from './vocabulary.ts';

export interface Finding {
  kind: 'status' | 'tally' | 'assertion';
  text: string;
  offset: number;
}

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
const anyOf = (patterns: string[]) => `(?:${patterns.join('|') || '(?!)'})`;

/** Blanks out quotations, which report what someone said, and keeps every offset. */
function withoutQuotations(text: string): string {
  return text.replace(/"[^"]*"|“[^”]*”|«[^»]*»|(?<!\w)['‘][^'‘’]*['’](?!\w)/g, (quoted) =>
    notProse.repeat(quoted.length),
  );
}

/** Builds the test for passages from the built-in vocabulary and the project's own. */
export function createRules(config: Config['prose']): (passage: Passage) => Finding[] {
  const allowed = new Set(config.allow.map((phrase) => phrase.toLowerCase()));
  const vocabulary = [...statusWords, ...statusMarks, ...config.words].filter(
    (word) => !allowed.has(word.toLowerCase()),
  );
  const isWord = (entry: string) => /^[\p{L}\p{N}]/u.test(entry);
  const word = String.raw`(?:(?:not|yet|fully|partially|partly)\s+)*${anyOf(vocabulary.filter(isWord).map(literal))}`;
  const mark = anyOf(vocabulary.filter((entry) => !isWord(entry)).map(literal));
  const regex = (source: string, flags = '') => new RegExp(source, `isd${flags}`);

  const ending = String.raw`\s*(?:[.!*†]*\s*$|\(|(?:since|as\s+of)\s)`;
  const labelled = regex(String.raw`(?::|[—–]|\s-|\()\s*(${word})\)?${ending}`);
  const statusPatterns: Record<Passage['kind'], RegExp[]> = {
    cell: [
      regex(`(${mark})`),
      regex(String.raw`^\s*(${word})(?:${ending}|\s*[—–:,;]|\s+-\s)`),
      regex(String.raw`^\s*((?=not\s)${word})\b`),
      labelled,
    ],
    item: [regex(`(${mark})`), regex(String.raw`^\s*(${word})${ending}`), labelled],
    title: [regex(`(${mark})`), labelled],
    header: [],
    text: [regex(String.raw`^\s*(?:status|result)\s*:\s*(${word}|${mark})`)],
  };
  const statusColumn = regex(String.raw`^\s*(?:${word}|status|result|support|conformance)\??\s*$`);
  const answer = regex(String.raw`^\s*(yes|no|ok|partial|full|done|\d[\d,.]*\s*(?:%|(?:/|of)\s*\d+))\s*$`);
  const countColumn = regex(String.raw`^\s*(?:pass(?:ed|ing)?|fail(?:ed|ing|ures)?|blocked|skipped)\s*$`);
  const tally = regex(anyOf(tallyPatterns), 'g');
  const assertion = regex(anyOf([...assertionPatterns, ...config.assertions.map(literal)]), 'g');

  function statusIn({ kind, column = '' }: Passage, text: string): Finding[] {
    const patterns = [...statusPatterns[kind]];
    if (statusColumn.test(column)) patterns.push(answer);
    if (countColumn.test(column)) patterns.push(regex(String.raw`^\s*(\d[\d,]*)\s*$`));
    const match = patterns.map((pattern) => pattern.exec(text)).find(Boolean);
    return match ? [{ kind: 'status', text: match[1] ?? '', offset: match.indices?.[1]?.[0] ?? 0 }] : [];
  }

  return (passage) => {
    const text = withoutQuotations(passage.text);
    const isAsserted = ({ index, 0: found }: RegExpExecArray) =>
      !hedges.test(text.slice(Math.max(0, index - 200), index)) &&
      !/^[^.!]*\?/.test(text.slice(index + found.length));
    const matches = (kind: Finding['kind'], pattern: RegExp, keep: typeof isAsserted = () => true) =>
      [...text.matchAll(pattern)]
        .filter(keep)
        .map((match) => ({ kind, text: match[0], offset: match.index }));
    return [
      ...statusIn(passage, text),
      ...matches('tally', tally),
      ...(passage.inClaim ? [] : matches('assertion', assertion, isAsserted)),
    ].filter((finding) => !allowed.has(finding.text.toLowerCase().replace(/\s+/g, ' ')));
  };
}
