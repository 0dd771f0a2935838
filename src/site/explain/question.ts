// The site's script uses this too, so it imports nothing.

const questionWords = new Set(
  `a an and are can did do does fail failed failing fails for how i in is it not of on or pass passed passes passing
  blocked status support supported supports the to use we what why with work working works`.split(/\s+/),
);

export const wordsOf = (text: string) =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** The words that say what a question is about, less their endings. */
export function stemsOf(query: string): string[] {
  const all = wordsOf(query.normalize());
  const meant = all.filter((word) => !questionWords.has(word));
  return (meant.length > 0 ? meant : all).map((word) =>
    word.replace(/(?<=.{4})(?:ing|ed)$|(?<=.{2}[^s])s$/, ''),
  );
}
