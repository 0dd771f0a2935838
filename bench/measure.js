import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const repository = fileURLToPath(new URL('..', import.meta.url));
export const cli = join(repository, 'lib/cli.js');

/** Seconds, and the peak memory in MB of the largest process, of one Node program. GNU time reports the peak. */
export async function measure(cwd, args, { exitCodes = [0], env } = {}) {
  const memoryFile = join(cwd, '..', `memory-${process.pid}`);
  const options = { cwd, env, reject: false, stdin: 'ignore', stdout: 'ignore' };
  const result = await execa(
    'time',
    ['-q', '-f', '%M', '-o', memoryFile, process.execPath, ...args],
    options,
  );
  if (!exitCodes.includes(result.exitCode)) throw new Error(`${args.join(' ')} in ${cwd}: ${result.message}`);
  return { seconds: result.durationMs / 1000, memory: Number(readFileSync(memoryFile, 'utf8')) / 1024 };
}

export const verdicts = (cwd, args, options) => measure(cwd, [cli, ...args], options);

/** The cost of steps that run one after another. */
export function inAll(...steps) {
  return {
    seconds: steps.reduce((sum, { seconds }) => sum + seconds, 0),
    memory: Math.max(...steps.map(({ memory }) => memory)),
  };
}

export function outputOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => ({ name: entry.name, size: statSync(join(entry.parentPath, entry.name)).size }));
  const largestPage = files.reduce(
    (most, { name, size }) => (name.endsWith('.html') ? Math.max(most, size) : most),
    0,
  );
  return {
    output: files.reduce((sum, { size }) => sum + size, 0) / 1e6,
    files: files.length,
    largestPage: largestPage / 1e3,
  };
}

/**
 * Runs each side in turn, `repeats` times over, and gives the median of each of their figures. By default that is three
 * times, or once if a round takes over ten seconds: long rounds vary least, and the whole benchmark stays short.
 */
export async function sideBySide(repeats, sides) {
  const samples = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let round = 0; round < (repeats ?? 3); round++) {
    const start = performance.now();
    for (const [name, side] of Object.entries(sides)) samples[name].push(await side());
    repeats ??= performance.now() - start > 10_000 ? 1 : 3;
  }
  const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
  const medians = (runs) => Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs, key)]));
  return Object.fromEntries(Object.entries(samples).map(([name, runs]) => [name, medians(runs)]));
}

export const cost = ({ seconds, memory }) => `${seconds.toFixed(2)} s, ${Math.round(memory)} MB`;
export const ratio = (one, other) => `${(one / other).toFixed(2)}×`;
export const count = (number) => number.toLocaleString('en');

/** Prints a Markdown table's head, and returns a function that prints a row. */
export function table(title, ...columns) {
  const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
  return row;
}
