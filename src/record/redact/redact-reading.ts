import type { CheckFact, Facts, KnownScenario, ScenarioFact } from '../../model/facts.ts';
import { sourcesFile, type EvidenceFile, type Provenance, type Reading } from '../../model/run.ts';
import { batches } from '../../util/batches.ts';
import { getOrAdd } from '../../util/memo.ts';
import { sha256 } from '../../util/names.ts';
import { InputError } from '../../util/problem.ts';
import { mark } from './known-values.ts';
import { isSecretName, looksRandom } from '../../util/recognise-secrets.ts';
import type { Redactor } from './redact.ts';

type Changes = Record<'text' | 'name' | 'key', (text: string) => string>;

/**
 * What becomes of each id that loses a secret. Ids that would end up alike each get a tag, which depends on the id
 * alone: were they numbered in order, one's baseline entry could excuse the other.
 */
function renamedIds({ scenarios }: Facts, { name, tag }: Redactor): Map<string, string> {
  const ids = new Set<string>();
  for (const { id, checks } of scenarios) {
    ids.add(id);
    for (const check of checks) ids.add(check.id).add(check.name ?? id);
  }
  const renamed = new Map([...ids].map((id) => [id, name(id)]));
  const changed = [...ids].filter((id) => renamed.get(id) !== id);
  for (const [redacted = '', alike] of Map.groupBy(changed, (id) => renamed.get(id))) {
    if (alike.length === 1 && !ids.has(redacted)) continue;
    for (const [shared, same] of Map.groupBy(alike, tag))
      for (const id of same)
        renamed.set(id, `${redacted} (${same.length > 1 ? sha256(id).slice(0, 8) : shared})`);
  }
  return renamed;
}

const fields = (names: string) => new Set(names.trim().split(/\s+/));

/** Users and rules compare what these fields hold. Every other field is redacted as text, whoever adds it. */
const nameFields = fields(`
  id name title group raw outcome kind scenario check version
  status method role reach answer code signal capabilities refusesUnknown fixtures negotiated
`);

/** Times, digests and settings, which Verdicts writes itself and must read back. */
const ownFields = fields(`
  origin resultFormat protocol role transport platform release batch commit startedAt finishedAt timeSource wallTime
  between runner inputs sources sameSources settings variables
`);

/** The value with no secret in it. An object that needs no change is not copied: there may be a million. */
function redactValue<Value>(value: Value, changes: Changes, field = ''): Value {
  if (typeof value === 'string') {
    if (nameFields.has(field)) return changes.name(value) as Value;
    // In JSON, a secret's label is its field's name.
    const isLabelled =
      field !== 'message' && /^\S+$/.test(value) && looksRandom(value) && isSecretName(field);
    return (isLabelled ? mark : changes.text(value)) as Value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => redactValue(item, changes, field));
    return items.every((item, index) => item === value[index]) ? value : (items as Value);
  }
  return redactFields(value, changes, (item, key) => redactValue(item, changes, key));
}

function redactFields<Value extends object>(
  value: Value,
  changes: Changes,
  redact: (item: unknown, key: string) => unknown,
): Value {
  let copy: Record<string, unknown> | undefined;
  for (const key in value) {
    const newKey = changes.key(key);
    const item = redact(value[key], key);
    if (newKey === key && item === value[key]) continue;
    copy ??= { ...(value as object) };
    if (newKey !== key) Reflect.deleteProperty(copy, key);
    copy[newKey] = item;
  }
  return (copy ?? value) as Value;
}

function redactScenarios(scenarios: ScenarioFact[], changes: Changes): ScenarioFact[] {
  // Many scenarios share one list of checks.
  const lists = new Map<CheckFact[], CheckFact[]>();
  const redactList = (checks: CheckFact[]) => redactValue(checks, changes);
  return scenarios.map((scenario) =>
    redactFields(scenario, changes, (value, key) => {
      if (key === 'checks') return getOrAdd(lists, scenario.checks, redactList);
      // These paths must go on naming the run's files.
      return key === 'evidence' ? value : redactValue(value, changes, key);
    }),
  );
}

function redactEvidence({ path, text }: EvidenceFile, changes: Changes): EvidenceFile {
  if (!path.endsWith('.json')) return { path, text: changes.text(text) };
  // Value by value, so that the file stays JSON.
  const value: unknown = JSON.parse(text);
  const redacted =
    path === sourcesFile
      ? Object.fromEntries(
          Object.entries(value as object).map(([file, digest]) => [changes.name(file), digest]),
        )
      : redactValue(value, changes);
  return {
    path,
    text:
      JSON.stringify(redacted) === JSON.stringify(value) ? text : `${JSON.stringify(redacted, null, 2)}\n`,
  };
}

function redactProvenance<Known extends Partial<Provenance>>(provenance: Known, changes: Changes): Known {
  const entries = Object.entries(provenance).map(([field, value]) => [
    field,
    ownFields.has(field) ? value : redactValue(value, changes, field),
  ]);
  const redacted = Object.fromEntries(entries) as Known;
  // The suite's version is compared with the one that is installed.
  if (provenance.suite) redacted.suite = { ...provenance.suite, name: changes.name(provenance.suite.name) };
  return redacted;
}

/** A reading with no secret in it. The ids that the target lists are public already, and stay. */
export function redactReading<Found extends Reading>(
  reading: Found,
  redactor: Redactor,
  known: KnownScenario[] = [],
): Found {
  const { facts, evidence, provenance } = reading;
  const listed = new Set(known.map(({ id }) => id));
  let ids: Map<string, string> | undefined;
  const keys = new Map<string, string>();
  const redactKey = (key: string) => (listed.has(key) ? key : redactor.name(key));
  const changes: Changes = {
    name: (name) =>
      listed.has(name) ? name : ((ids ??= renamedIds(facts, redactor)).get(name) ?? redactor.name(name)),
    key: (key) => getOrAdd(keys, key, redactKey),
    text: (text) => (listed.has(text) ? text : redactor.text(text)),
  };
  // Few names hold a secret, and many are searched far faster together than one by one.
  function redactSome<Value>(redact: (changes: Changes) => Value): Value {
    const names = new Set<string>();
    const redacted = redact({ ...changes, name: (name) => (names.add(name), name) });
    const all = [...names].join('\n');
    return redactor.name(all) === all ? redacted : redact(changes);
  }
  const { scenarios, ...rest } = facts;
  const redactedScenarios = batches(scenarios).flatMap((some) =>
    redactSome((how) => redactScenarios(some, how)),
  );
  return {
    ...reading,
    facts: { ...redactSome((how) => redactValue(rest, how)), scenarios: redactedScenarios },
    evidence: evidence?.map((file) => redactSome((how) => redactEvidence(file, how))),
    provenance: provenance && redactSome((how) => redactProvenance(provenance, how)),
  };
}

/** The error, with no secret in what it quotes. */
export function redactError(error: unknown, { text }: Redactor): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(
    error.problems.map((problem) => ({
      ...problem,
      message: text(problem.message),
      hint: problem.hint && text(problem.hint),
    })),
  );
}
