import mcp from '../../../src/suites/mcp/index.ts';
import { judgeFindings } from '../../../src/judge/scenario.ts';
import { expandTarget } from '../../../src/model/target.ts';
import { targetSchema } from '../../../src/suites/index.ts';
import { makeFolder } from '../../support/cli.js';

export const targetOf = (settings) =>
  expandTarget('it', targetSchema(mcp).parse({ format: 'mcp', ...settings }), mcp)[0];

/** An entry of `checks.json`. */
export const entry = (id, status = 'SUCCESS', more = {}) => ({ id, name: id, status, ...more });

/** Reads files, given as lists of entries or as text by path. */
export function read(files, settings) {
  const texts = Object.entries(files).map(([path, value]) => [
    path,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return mcp.read([makeFolder(Object.fromEntries(texts))], targetOf(settings));
}

const outcome = (result) => result.reason?.code ?? result.verdict;

/** The outcome of each scenario, and of each `scenario:check`. */
export async function judged(scenarios, { observations, protocol } = {}) {
  const files = Object.entries(scenarios).map(([id, entries]) => [`${id}.checks.json`, entries]);
  const { facts } = await read(Object.fromEntries(files));
  const results = judgeFindings(mcp.interpret({ ...facts, observations }, { protocol }), {
    warnings: 'fail',
  });
  return Object.fromEntries(
    results.flatMap((result) => [
      [result.id, outcome(result)],
      ...result.checks.map((check) => [`${result.id}:${check.id}`, outcome(check)]),
    ]),
  );
}
