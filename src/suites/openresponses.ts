import type { CheckFact, CheckFinding, ScenarioFact, ScenarioFinding } from '../model/facts.ts';
import { listedScenarios } from '../model/target.ts';
import { addScenario, cleanName, testCheck, type Collector } from './reading/collector.ts';
import { clip } from './reading/files.ts';
import type { Format } from './format.ts';
import { readJsonReports, type Entry } from './reading/json-report.ts';
import { refuseUnusedSettings } from './reading/settings.ts';

const outcomes = { passed: 'success', failed: 'failure', skipped: 'untested' } as const;

/** This test validates the runner's own sample, and sends no request. */
const bookkeeping = 'response-output-phase-schema';

// The runner's own words for a request that got nowhere, on Node and on Bun. A subject's words follow "HTTP".
const untested = [
  { code: 'subject-unreachable', words: /^(?:fetch failed$|Unable to connect\. Is the computer able)/ },
  { code: 'unauthorized', words: /^HTTP 40[13]\b/ },
  { code: 'rate-limited', words: /^HTTP 429\b/ },
] as const;

function entry(result: Entry, collector: Collector) {
  const check = testCheck(
    result.meaning('status', outcomes),
    result.required('status'),
    result.text('errors'),
  );
  addScenario(collector, {
    id: cleanName(result.required('id')) || '(unnamed)',
    title: cleanName(result.text('name')) || undefined,
    checks: [{ ...check, description: clip(result.text('description')) }],
  });
}

type BlockCode = (typeof untested)[number]['code'] | undefined;

const noSocket = 'WebSocket connection failed';

function blockCodeOf({ outcome, message = '' }: CheckFact): BlockCode {
  return outcome === 'failure' ? untested.find(({ words }) => words.test(message))?.code : undefined;
}

/** The runner does not say why a WebSocket failed. That is blocked only if every other request was blocked too. */
function blockCodeOfSockets(scenarios: ScenarioFact[]): BlockCode {
  const requests = scenarios
    .flatMap(({ id, checks }) => (id === bookkeeping ? [] : checks))
    .filter(({ outcome, message }) => outcome !== 'untested' && message !== noSocket);
  const codes = requests.map(blockCodeOf);
  return codes.every(Boolean) ? codes[0] : undefined;
}

function interpretCheck(check: CheckFact, ofSockets: BlockCode): CheckFinding {
  const { outcome, message = '' } = check;
  const code = outcome === 'failure' && message === noSocket ? ofSockets : blockCodeOf(check);
  return code ? { ...check, override: { verdict: 'blocked', reason: { code, detail: message } } } : check;
}

function interpretScenario(scenario: ScenarioFact, ofSockets: BlockCode): ScenarioFinding {
  if (scenario.id !== bookkeeping)
    return { ...scenario, checks: scenario.checks.map((check) => interpretCheck(check, ofSockets)) };
  return {
    ...scenario,
    scored: false,
    checks: scenario.checks.map((check) => ({ ...check, bookkeeping: true })),
  };
}

export default {
  read: (paths) =>
    readJsonReports(paths, {
      expected: 'an Open Responses report',
      list: 'results',
      totals: { tests: ['summary.total'], failures: ['summary.failed'], skips: ['summary.skipped'] },
      entry,
    }),
  validate: refuseUnusedSettings,
  catalog: (target) => listedScenarios(target)?.map((id) => ({ id, scored: id !== bookkeeping })),
  interpret({ scenarios }) {
    const ofSockets = blockCodeOfSockets(scenarios);
    return scenarios.map((scenario) => interpretScenario(scenario, ofSockets));
  },
} satisfies Format;
