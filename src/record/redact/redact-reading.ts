import { numbering } from '../../suites/reading/collector.ts';
import type { CheckFact, KnownScenario, ScenarioFact } from '../../model/facts.ts';
import { InputError } from '../../util/problem.ts';
import type { EvidenceFile, Provenance, Reading } from '../../model/run.ts';
import type { Redactor } from './redact.ts';

type Change = (text: string) => string;

/** Redacts names so that different ones stay different. The ids that a target lists are public already. */
function renaming(redact: Change, scenarios: ScenarioFact[], known: KnownScenario[]): Change {
  const renamed = new Map(known.map(({ id }) => [id, id]));
  let numbered: Change | undefined;
  return (name) => {
    const redacted = redact(name);
    if (redacted === name) return name;
    if (!numbered) {
      numbered = numbering();
      for (const { id } of scenarios) numbered(id);
    }
    const unique = renamed.get(name) ?? numbered(redacted);
    renamed.set(name, unique);
    return unique;
  };
}

// Rules of interpretation compare what these fields hold.
const nameKeys = new Set(
  'id name scenario check status method role reach answer code signal capabilities refusesUnknown fixtures negotiated'.split(
    ' ',
  ),
);

function redactJson<Value>(value: Value, { text, name }: Redactor): Value {
  function walk(inner: unknown, key: string): unknown {
    if (typeof inner === 'string') return nameKeys.has(key) ? name(inner) : text(inner);
    if (Array.isArray(inner)) return inner.map((item) => walk(item, key));
    if (typeof inner !== 'object' || inner === null) return inner;
    return Object.fromEntries(Object.entries(inner).map(([field, item]) => [name(field), walk(item, field)]));
  }
  return walk(value, '') as Value;
}

function redactCheck(check: CheckFact, redactor: Redactor) {
  const { text, name } = redactor;
  // Most checks are plain passes, and there may be a million of them.
  if (check.id !== 'test') check.id = name(check.id);
  if (check.raw !== 'passed') check.raw = name(check.raw);
  check.name &&= name(check.name);
  check.description &&= text(check.description);
  check.message &&= text(check.message);
  check.links &&= redactJson(check.links, redactor);
  check.exchanges &&= redactJson(check.exchanges, { name: text, text });
  check.details &&= redactJson(check.details, redactor);
}

function redactScenario(scenario: ScenarioFact, redactor: Redactor) {
  const { text, name } = redactor;
  scenario.id = name(scenario.id);
  scenario.title &&= name(scenario.title);
  scenario.group &&= name(scenario.group);
  scenario.url &&= text(scenario.url);
  scenario.groupUrl &&= text(scenario.groupUrl);
  scenario.blocked &&= { ...scenario.blocked, detail: text(scenario.blocked.detail) };
  scenario.retry &&= redactJson(scenario.retry, redactor);
  scenario.peer &&= redactJson(scenario.peer, { name, text: name });
  for (const check of scenario.checks) redactCheck(check, redactor);
}

function redactEvidence({ path, text }: EvidenceFile, redactor: Redactor): EvidenceFile {
  if (!path.endsWith('.json')) return { path, text: redactor.text(text) };
  // Value by value, so that the file stays JSON.
  const value: unknown = JSON.parse(text);
  const redacted = redactJson(value, redactor);
  const isSame = JSON.stringify(redacted) === JSON.stringify(value);
  return { path, text: isSame ? text : `${JSON.stringify(redacted, null, 2)}\n` };
}

/** Only its free text: times, digests and the settings of the target are no place for a secret. */
function redactProvenance<Known extends Partial<Provenance>>(
  provenance: Known,
  { text, name }: Redactor,
): Known {
  const { command, ci, notices, blocked, subject, suite } = provenance;
  const redacted = { ...provenance };
  redacted.command &&= command && text(command);
  redacted.ci &&= ci && text(ci);
  redacted.notices &&= notices?.map(text);
  redacted.omissions &&= provenance.omissions?.map((each) => ({
    ...each,
    file: each.file && text(each.file),
    text: each.text && text(each.text),
  }));
  redacted.blocked &&= blocked && { ...blocked, detail: text(blocked.detail) };
  redacted.subject &&= redactJson(subject, { name, text: name });
  redacted.suite &&= suite && { ...suite, name: name(suite.name) };
  return redacted;
}

/** A reading with no secret in it. Its facts are changed in place, since a copy would double the memory. */
export function redactReading<Found extends Reading>(
  reading: Found,
  base: Redactor,
  known: KnownScenario[] = [],
): Found {
  const { facts, evidence, provenance } = reading;
  const listed = new Set(known.map(({ id }) => id));
  const redactor: Redactor = {
    name: renaming(base.name, facts.scenarios, known),
    text: (text) => (listed.has(text) ? text : base.text(text)),
  };
  for (const scenario of facts.scenarios) redactScenario(scenario, redactor);
  facts.observations &&= redactJson(facts.observations, redactor);
  return {
    ...reading,
    evidence: evidence?.map((file) => redactEvidence(file, redactor)),
    provenance: provenance && redactProvenance(provenance, redactor),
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
