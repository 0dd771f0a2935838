import type { CheckFact, CheckFinding, Facts, ScenarioFact, ScenarioFinding } from '../../../model/facts.ts';
import type { Provenance } from '../../../model/run.ts';
import { InputError } from '../../../util/problem.ts';
import { groupOf, requirementSet } from '../catalog.ts';
import {
  observationsSchema,
  type ClientObservations,
  type Observations,
  type ServerObservations,
} from '../observations.ts';
import { crashOf, otherVersion, unprovenSuccess, untestedClient } from './client.ts';
import { companionsOf } from './companions.ts';
import { schemaCheck, type Correction } from './correction.ts';
import { fileRule, optionalFeature, unreached } from './files.ts';
import { httpCheckOverStdio, unmetNeed, untestedServer } from './server.ts';

/** The rules for one scenario, which depend on whether a server, a client or nothing was observed. */
interface Rules {
  /** Applies to the scenario and to all of its checks. */
  whole?: Correction;
  each(check: CheckFact): Correction | undefined;
  companions?(check: CheckFact): CheckFinding['companions'];
  /** A check of Verdicts' own, to add to the suite's. */
  observed?: CheckFact;
}

type Run = Pick<Provenance, 'role' | 'protocol'>;

function serverRules(scenario: ScenarioFact, server: ServerObservations): Rules {
  const traffic = server.scenarios[scenario.id] ?? { requests: [] };
  return {
    whole: untestedServer(scenario.id, traffic, server),
    each: (check) =>
      httpCheckOverStdio(check, server) ??
      optionalFeature(check, scenario) ??
      unmetNeed(scenario.id, check, traffic, server),
    // These checks need no companion, because the witness's handshake has shown that the server works.
    companions: ({ id }) => (id.startsWith('localhost-host-') ? undefined : companionsOf(scenario.id, id)),
  };
}

function clientRules(scenario: ScenarioFact, client: ClientObservations, version?: Correction): Rules {
  const run = client.scenarios[scenario.id];
  if (!run) return { each: (check) => optionalFeature(check, scenario) };
  const whole = untestedClient(run, client) ?? version;
  return {
    whole,
    each: (check) => optionalFeature(check, scenario) ?? unprovenSuccess(scenario.id, check, run),
    observed: whole ? undefined : crashOf(scenario.id, run),
  };
}

function unwitnessedRules(scenario: ScenarioFact, all: ScenarioFact[], { protocol }: Run): Rules {
  const connection = unreached(scenario);
  const plainCall = 'tools-call-simple-text';
  return {
    whole: otherVersion(scenario.checks, protocol),
    each: (check) => connection(check) ?? optionalFeature(check, scenario),
    // A server that fails every call also passes `tools-call-error`.
    companions: ({ id }) =>
      id === 'tools-call-error' && all.some((other) => other.id === plainCall)
        ? [plainCall, 'tools-call-image'].map((name) => ({ scenario: name, check: name }))
        : companionsOf(scenario.id, id),
  };
}

function applyRules(scenario: ScenarioFact, rules: Rules): ScenarioFinding {
  const { whole, each, companions = ({ id }) => companionsOf(scenario.id, id), observed } = rules;
  const checks = scenario.checks.map((check): CheckFinding => {
    if (check.outcome === 'info' || check.observed) return check;
    const finding: CheckFinding = { ...check, ...(whole ?? each(check) ?? fileRule(check, scenario)) };
    if (check.id === schemaCheck) finding.bookkeeping = true;
    else if (check.outcome === 'success') finding.companions = companions(check);
    return finding;
  });
  const finding = { ...scenario, group: groupOf(scenario.id), checks: checks.concat(observed ?? []) };
  if (whole?.override?.verdict === 'blocked') finding.blocked = whole.override.reason;
  else if (checks.some(({ id }) => id === 'server-session-lifecycle-skipped')) {
    finding.blocked = { code: 'not-applicable', detail: 'Sessions are optional, and the server opens none.' };
  }
  return finding;
}

function observationsOf({ observations }: Facts): Observations | undefined {
  const { success, data } = observationsSchema.optional().safeParse(observations);
  if (success) return data;
  throw new InputError({
    message: 'a run holds observations that this version of Verdicts cannot read',
    hint: 'Upgrade Verdicts, or run the target again.',
  });
}

export function interpret(facts: Facts, run: Run): ScenarioFinding[] {
  const seen = observationsOf(facts);
  const set = requirementSet(run.role, run.protocol);
  const version = otherVersion(
    facts.scenarios.find(({ id }) => id === 'initialize')?.checks ?? [],
    run.protocol,
  );
  const rulesOf = (scenario: ScenarioFact) => {
    if (!seen) return unwitnessedRules(scenario, facts.scenarios, run);
    return seen.role === 'server' ? serverRules(scenario, seen) : clientRules(scenario, seen, version);
  };
  return facts.scenarios.map((scenario) => ({
    ...applyRules(scenario, rulesOf(scenario)),
    scored: set?.some(({ id, scored }) => scored && id === scenario.id),
  }));
}
