// The site's script uses this too, so it imports nothing.

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

/** These only make a sentence a question. */
const questionWords = setOf(`
  a about already am an and any anything are at be been being but by can could currently did do does doesn don for
  from fully had has have how i if in into is isn it its me my not now of on or our please really s should still t
  tell that the their there these they this those to via was we were what when where whether which why will with
  would yet you your
  able available blocked broken compatible compliant conform conformant conforms correctly fail failed failing fails
  handle handled handles handling implement implemented implements ok pass passed passes passing possible properly
  status support supported supporting supports use used using work worked working works
`);

/** Words that may be part of a result's name, or only the question's phrasing. */
const looseWords = setOf(`
  api app client implementation library mcp product project protocol sdk server service spec subject version
  case cases check checks feature features result results scenario scenarios test tests
  accept accepts allow allows get give gives offer offers provide provides receive request requests return returns send sends
`);

export const wordsOf = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export const isLooseWord = (word: string): boolean => looseWords.has(word);

/** The words that say what a question is about. */
export const topicOf = (query: string): string[] =>
  wordsOf(query.normalize()).filter((word) => !questionWords.has(word));

/** A word without its ending, to be looked for at the start of others. */
export const stemOf = (word: string): string => word.replace(/(?<=.{4})(?:ing|ed|ies)$|(?<=.{2}[^s])s$/, '');

/** The least that a name must hold to answer a question. */
export function stemsOf(query: string): string[] {
  const topic = topicOf(query);
  const choices = [topic.filter((word) => !isLooseWord(word)), topic, wordsOf(query.normalize())];
  return (choices.find(({ length }) => length > 0) ?? []).map(stemOf);
}
