import type { Config } from '../model/config.ts';
import { directiveNames } from '../site/directives/expand.ts';
import { notProse, type Passage } from './read-page.ts';
import {
  assertionPatterns,
  conditionalEnd,
  conditionalStart,
  conditions,
  predicatePattern,
  predicates,
  hedges,
  statusMarks,
  statusWords,
  tallyPatterns,
} from './vocabulary.ts';

export interface Finding {
  kind: 'status' | 'tally' | 'assertion' | 'directive';
  text: string;
  offset: number;
}

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
const anyOf = (patterns: string[]) => `(?:${patterns.join('|') || '(?!)'})`;

/** After a status word, these only say when, where or how well. */
const qualifier = String.raw`(?:since|as\s+of)\s|(?:today|now|yet)\W*$|(?:in|on|from)\s+(?:v?\d|(?:linux|macos|windows|ci)\b)|with\s+warnings`;

/** Directive syntax that the parser left as text, as it does in raw HTML. */
const unreadDirective = new RegExp(
  String.raw`:{3,}\s*claim\b|:(?:verdict|count)[[{]|(?<![\w:])::(?:${directiveNames.join('|')})(?![\w-])`,
  'gi',
);

/** Blanks out quotations, which report what someone said, and keeps every offset. */
function withoutQuotations(text: string): string {
  return text.replace(/(?<!\w)"[^"]*"|“[^”]*”|«[^»]*»|(?<!\w)['‘][^'‘’]*['’](?!\w)/g, (quoted) =>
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
  const word = String.raw`(?:(?:not|yet|fully|partially|partly|mostly|currently|now|all)\s+)*${anyOf(vocabulary.filter(isWord).map(literal))}`;
  const mark = anyOf(vocabulary.filter((entry) => !isWord(entry)).map(literal));
  const regex = (source: string, flags = '') => new RegExp(source, `isd${flags}`);

  const ending = String.raw`\s*(?:[.!*†]*\s*$|\(|${qualifier})`;
  const labelled = regex(String.raw`(?::|[—–]|\s-|\()\s*(${word})\)?${ending}`);
  const statusPatterns: Record<Passage['kind'], RegExp[]> = {
    cell: [
      regex(`(${mark})`),
      regex(String.raw`^[\s⚠\uFE0F]*(${word})(?:${ending}|\s*[—–:,;]|\s+-\s)`),
      regex(String.raw`^\s*((?=not\s)${word})\b`),
      labelled,
    ],
    item: [regex(`(${mark})`), regex(String.raw`^\s*(${word})${ending}`), labelled],
    title: [regex(`(${mark})`), labelled],
    header: [],
    text: [
      regex(String.raw`^\s*(?:status|result)\s*:\s*(${word}|${mark})`),
      regex(String.raw`^(?:[^.:\n]{1,40}[:—–])? *(${word}|${mark})[ \uFE0F]*$`, 'm'),
    ],
  };
  const statusColumn = regex(
    String.raw`^\s*(?:${word}|status|results?|support|conformance|\d{4}-\d\d-\d\d)\??\s*$`,
  );
  const answer = regex(String.raw`^\s*(yes|no|ok|partial|full|done|\d[\d,.]*\s*(?:%|(?:/|of)\s*\d+))\s*$`);
  const unit = '(?:scenarios|tests|checks)';
  const countColumn = regex(
    String.raw`^\s*(?:${unit}\s+)?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures)?|blocked|skipped)(?:\s+${unit})?\s*$`,
  );
  const unitColumn = regex(String.raw`\b(?:${unit}|score)\b`);
  const tally = regex(anyOf(tallyPatterns), 'g');
  const assertion = regex(
    anyOf([
      ...assertionPatterns,
      predicatePattern(anyOf(predicates.filter((each) => !allowed.has(each)))),
      ...config.assertions.map(literal),
    ]),
    'g',
  );

  function statusIn({ kind, column = '' }: Passage, text: string): Finding[] {
    const patterns = [...statusPatterns[kind]];
    if (statusColumn.test(column)) patterns.push(answer);
    if (countColumn.test(column)) patterns.push(/^\s*(\d[\d,]*)\s*$/d);
    if (unitColumn.test(column)) patterns.push(/^\s*(\d+\s*(?:\/|of)\s*\d+)\s*$/d);
    const match = patterns.map((pattern) => pattern.exec(text)).find(Boolean);
    return match ? [{ kind: 'status', text: match[1] ?? '', offset: match.indices?.[1]?.[0] ?? 0 }] : [];
  }

  return (passage) => {
    const text = withoutQuotations(passage.text);
    const before = ({ index }: RegExpExecArray) => text.slice(Math.max(0, index - 200), index);
    const isStated = (match: RegExpExecArray) => !conditions.test(before(match));
    const isAsserted = (match: RegExpExecArray) =>
      isStated(match) &&
      !hedges.test(before(match)) &&
      !conditionalStart.test(before(match)) &&
      !conditionalEnd.test(text.slice(match.index + match[0].length));
    const matches = (kind: Finding['kind'], pattern: RegExp, keep: typeof isAsserted = () => true) =>
      [...text.matchAll(pattern)]
        .filter(keep)
        .map((match) => ({ kind, text: match[0], offset: match.index }));
    return [
      ...statusIn(passage, text),
      ...matches('tally', tally, isStated),
      ...matches('directive', unreadDirective),
      ...(passage.inClaim ? [] : matches('assertion', assertion, isAsserted)),
    ].filter((finding) => !allowed.has(finding.text.toLowerCase().replace(/\s+/g, ' ')));
  };
}
