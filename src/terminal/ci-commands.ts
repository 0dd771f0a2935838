/** Azure, GitHub and TeamCity obey the first anywhere in a line. GitHub obeys `::` after spaces too. */
const commandSign = /(?<=##(?:vso|teamcity)?)\[|(?<=^[ \t]+):(?=:)/gim;

/** The text with no command to a CI system in it. The escape is JSON's, so JSON keeps its value. */
export function withoutCiCommands(text: string): string {
  if (!text.includes('##') && !text.includes('::')) return text;
  return text.replace(commandSign, (sign) => (sign === '[' ? '\\u005b' : '\\u003a'));
}

/** A test's name or message can reach the log through any command, so the stream itself is guarded. */
export function defuseCiCommands(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
  stream.write = (chunk: unknown, ...rest: unknown[]) =>
    write(typeof chunk === 'string' ? withoutCiCommands(chunk) : chunk, ...rest);
}
