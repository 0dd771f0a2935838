import { stemsOf } from '../../explain/question.ts';
import { wordsIn } from './dom.ts';
import type { IndexedList, SearchIndex } from './search-index.ts';

export interface Hit {
  /** Its place in the index's names. */
  number: number;
  list: IndexedList;
  page: number;
  outcome: string;
}

const lower = (text: string) => text.normalize().toLowerCase();
const textsOf = new WeakMap<SearchIndex, string[]>();

/** Lower is closer: the whole id, then the query up to the end of a word, then the query anywhere, then its words. */
function distance(id: string, query: string): number {
  const at = id.lastIndexOf(query);
  if (at < 0) return 3;
  return id === query ? 0 : /[\p{L}\p{N}]/u.test(id.charAt(at + query.length)) ? 2 : 1;
}

/** What has every word in its id or title, or in the name of its target. */
function withWords(index: SearchIndex, words: string[]): Hit[] {
  const texts = textsOf.get(index) ?? index.names.map(([, id, title]) => lower(`${id} ${title}`));
  textsOf.set(index, texts);
  const hits: Hit[] = [];
  for (const list of index.lists) {
    const about = wordsIn(`${list.title} ${list.path}`.replace(/[/(),@]/g, ' '));
    const rest = words.filter((word) => !about.includes(word));
    // A target's name alone would match everything in it.
    const needed = rest.length > 0 ? rest : words;
    const fits = (number: number) => needed.every((word) => texts[number]?.includes(word));
    list.pages.forEach((outcomes, at) => {
      for (const [outcome, numbers] of Object.entries(outcomes)) {
        for (const number of numbers) {
          const scenario = index.names[number]?.[0];
          // A check's id starts with its scenario's, and adds nothing where that is a hit itself.
          if (fits(number) && !(typeof scenario === 'number' && fits(scenario)))
            hits.push({ number, list, page: at + 1, outcome });
        }
      }
    });
  }
  return hits;
}

/** Hits for any part of an id or else for a question, closest first, then of a named target, then worst. */
export function find(index: SearchIndex, query: string): Hit[] {
  const words = wordsIn(query);
  if (words.length === 0) return [];
  let hits = withWords(index, words);
  const stems = stemsOf(query);
  if (hits.length === 0 && stems.length > 0) hits = withWords(index, stems);
  const phrase = words.join(' ');
  const isNamed = ({ path }: IndexedList) => words.includes(path.replace(/^evidence\/|@.*/g, ''));
  const rank = ({ number, outcome, list }: Hit) =>
    6 * distance(lower(index.names[number]?.[1] ?? ''), phrase) +
    (isNamed(list) ? 0 : 3) +
    ['failed', 'blocked', 'passed'].findIndex((word) => outcome.startsWith(word));
  return hits
    .map((hit) => ({ hit, rank: rank(hit) }))
    .sort((a, b) => a.rank - b.rank || a.hit.number - b.hit.number)
    .map(({ hit }) => hit);
}
