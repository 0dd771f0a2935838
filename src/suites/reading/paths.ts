import { existsSync } from 'node:fs';
import { throwIfAny, type Problem } from '../../util/problem.ts';

/** The files and folders that arguments name. A glob is expanded here, since not every shell does it. */
export async function expandPaths(patterns: string[]): Promise<string[]> {
  const problems: Problem[] = [];
  const found: string[][] = [];
  for (const pattern of patterns) {
    if (existsSync(pattern)) {
      found.push([pattern]);
      continue;
    }
    const { glob, isDynamicPattern } = await import('tinyglobby');
    const slashed = process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern;
    const ignore = slashed.includes('node_modules') ? [] : ['**/node_modules/**'];
    const options = { onlyFiles: false, expandDirectories: false, absolute: true, ignore };
    const isGlob = isDynamicPattern(slashed);
    const matches = isGlob ? await glob(slashed, options) : [];
    const message = isGlob ? 'nothing matches this pattern' : 'no such file or folder';
    if (matches.length === 0)
      problems.push({
        file: pattern,
        message,
        hint: 'Check the path, and that the runner wrote its report.',
      });
    found.push(matches.sort());
  }
  throwIfAny(problems);
  return found.flat();
}
