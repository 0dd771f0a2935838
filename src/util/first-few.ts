/** The first few names, for a sentence: "a, b and 3 more". */
export function firstFew(names: readonly string[], most = 5): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
