import { subjectsById, targetsBehind } from '../../judge/lookup.ts';
import { claimFor } from '../../judge/subjects.ts';
import type { CheckResult, ClaimReport, Report, ScenarioResult, TargetReport } from '../../model/report.ts';
import { refersTo } from '../../model/target.ts';
import { severity, type VerdictWord } from '../../model/verdict.ts';
import { InputError, suggest } from '../../util/problem.ts';
import { isLooseWord, stemOf, topicOf, wordsOf } from './question.ts';

export type Match =
  | { unit: 'claim'; result: ClaimReport }
  | { unit: 'target'; result: TargetReport }
  | { unit: 'scenario'; result: ScenarioResult; target: TargetReport }
  | { unit: 'check'; result: CheckResult; scenario: ScenarioResult; target: TargetReport };

interface Test {
  claim(claim: ClaimReport): boolean;
  target(target: TargetReport): boolean;
  scenario(scenario: ScenarioResult, target: TargetReport): boolean;
  check(check: CheckResult, scenario: ScenarioResult, target: TargetReport): boolean;
}

/** Whether a question has one of these names in it, as whole words. */
const mentions = (query: string, ...names: string[]) =>
  names.some((name) => ` ${wordsOf(query).join(' ')} `.includes(` ${wordsOf(name).join(' ')} `));

/** A claim about several subjects answers for the one that the question names. */
function asAsked(report: Report, claim: ClaimReport, query: string): ClaimReport {
  const [only, second] = (claim.subjects ?? []).filter(({ id }) =>
    mentions(query, id, subjectsById(report).get(id)?.title ?? id),
  );
  return only && !second && query !== claim.id ? claimFor(report, claim, only.id) : claim;
}

function collect(report: Report, test: Test, query: string): Match[] {
  const matches = report.claims
    .filter(test.claim)
    .map((claim): Match => ({ unit: 'claim', result: asAsked(report, claim, query) }));
  for (const target of report.targets) {
    // An earlier release answers only a question that names it.
    if (target.supersededBy && !query.includes(target.release ?? '')) continue;
    if (test.target(target)) matches.push({ unit: 'target', result: target });
    // A control tests another build, and would answer for the wrong subject.
    else if (!target.control) {
      for (const scenario of target.scenarios) {
        if (test.scenario(scenario, target)) matches.push({ unit: 'scenario', result: scenario, target });
        else {
          for (const result of scenario.checks) {
            if (test.check(result, scenario, target))
              matches.push({ unit: 'check', result, scenario, target });
          }
        }
      }
    }
  }
  return matches;
}

const exactly = (query: string): Test => ({
  claim: ({ id }) => id === query,
  target: ({ id }) => refersTo(query, id),
  scenario: ({ id }) => id === query,
  check: ({ id }, scenario) =>
    id === query || (query.startsWith(scenario.id) && query === `${scenario.id}:${id}`),
});

/** What the forms of a word share: "cancelled" and "cancellation", "subscribe" and "subscriptions". */
function rootOf(word: string): string {
  return word
    .replace(/^o?(auth)(?:$|entic|ori[sz]).*|^(config)ur.*|^(init)iali[sz].*/, '$1$2$3')
    .replace(/^(?:picture|photo)s?$/, 'image')
    .replace(/scriptions?$/, 'scrib')
    .replace(/(?<=.{3})(?:(?:at)?(?:ions?|ing|ed|es?)|ies|y|(?<!s)s)$/, '')
    .replace(/(.)\1$/, '$1');
}

/** A test of whether a text has a word of the question, in any form or as the start of a longer one. */
function finder(word: string): (text: string) => boolean {
  const [stem, root] = [stemOf(word), rootOf(word)];
  const fits = (other: string) =>
    /^\d+$/.test(word) ? other === word : other.startsWith(stem) || rootOf(other) === root;
  return (text) => {
    const lower = text.toLowerCase();
    // Most names are ruled out without being split.
    return (
      (lower.includes(stem) || lower.includes(root.slice(0, 4))) && wordsOf(`${text} ${lower}`).some(fits)
    );
  };
}

const textOf = (...texts: (string | undefined)[]) => texts.join(' ');

/**
 * Every word must match the result's name or its target, and at least one must match its name. A partial match could
 * say "passed" about something else.
 */
function inWords(report: Report, words: string[]): Test {
  const finders = [...new Set(words)].map(finder);
  // A server's check may mention a client, and must not answer for one.
  const roles = words.filter((word) => report.targets.some(({ role }) => role === word));
  const hasRole = ({ role }: TargetReport) => !role || roles.length === 0 || roles.includes(role);
  const placeOf = (target: TargetReport) =>
    textOf(
      report.title,
      target.id,
      target.title,
      target.subject.title,
      target.role,
      target.version,
      target.protocol,
      target.platform,
    );
  const places = new Map(
    report.targets.map((target) => [target, finders.map((has) => has(placeOf(target)))]),
  );
  const fit = (name: string, targets: TargetReport[]) => {
    const isPlaced = (index: number) => targets.some((target) => places.get(target)?.[index]);
    return (
      targets.some(hasRole) &&
      finders.every((has, index) => isPlaced(index) || has(name)) &&
      finders.some((has) => has(name))
    );
  };
  return {
    claim(claim) {
      const targets = targetsBehind(report, claim);
      return fit(
        textOf(claim.id, claim.title, claim.description),
        targets.length > 0 ? targets : report.targets,
      );
    },
    target: (target) => fit(textOf(target.id, target.title, target.subject.title), [target]),
    scenario: ({ id, title, group }, target) => fit(textOf(id, title, group), [target]),
    check: ({ id, name, description }, _, target) => fit(textOf(id, name, description), [target]),
  };
}

const askedVerdicts: [RegExp, VerdictWord][] = [
  [/\bblocked\b/i, 'blocked'],
  [/\b(?:fail\w*|broken|not|\w+n['’]t)\b/i, 'failed'],
  [/^\W*(?:what|which)\b.*\b(?:pass|work|support)/i, 'passed'],
];

/** For a question with no topic: the results with the verdict that it asks for or, with none, the targets. */
function overall(verdict?: VerdictWord): Test {
  const isAsked = (result: { verdict: VerdictWord }) => result.verdict === verdict;
  return {
    claim: isAsked,
    target: ({ control }) => !verdict && !control,
    scenario: isAsked,
    check: () => false,
  };
}

/** The ways to interpret a question, strictest first. */
function* readings(report: Report, query: string): Generator<Test> {
  const topic = topicOf(query);
  // Where targets have roles, a client's results must not answer for a server.
  const isRole = (word: string) =>
    /^(?:server|client)$/.test(word) && report.targets.some(({ role }) => role);
  const needed = topic.filter((word) => !isLooseWord(word) || isRole(word));
  if (topic.length > 0) yield inWords(report, topic);
  if (needed.length > 0 && needed.length < topic.length) yield inWords(report, needed);
  if (needed.length > 0) return;
  const all = wordsOf(query);
  if (all.length > 0) yield inWords(report, all);
  const verdict = askedVerdicts.find(([pattern]) => pattern.test(query))?.[1];
  if (verdict) yield overall(verdict);
  if (verdict || all.length > 1) yield overall();
}

function nothingFound(report: Report, query: string): InputError {
  const ids = [...report.claims, ...report.targets, ...report.targets.flatMap(({ scenarios }) => scenarios)];
  return new InputError({
    message: `no claim, target, scenario or check matches "${query}", so nothing here says whether it works`,
    hint: suggest(query.slice(0, 200), [...new Set(ids.map(({ id }) => id))]),
  });
}

const unitOrder = ['claim', 'target', 'scenario', 'check'];

/**
 * What has this id, or else answers these words. Claims come first.
 * Within a unit, the results of a target that the question names lead, and then the worst.
 */
export function findMatches(report: Report, query: string): Match[] {
  let matches = collect(report, exactly(query), query);
  for (const test of matches.length > 0 ? [] : readings(report, query)) {
    const found = collect(report, test, query);
    // Checks that mention the words answer only if no reading names a claim, target or scenario.
    const named = found.filter(({ unit }) => unit !== 'check');
    if (named.length > 0 || matches.length === 0) matches = named.length > 0 ? named : found;
    if (named.length > 0) break;
  }
  const asked = new Set(report.targets.filter(({ name, subject }) => mentions(query, name, subject.id)));
  function isAsked(match: Match): boolean {
    if (match.unit === 'claim') return targetsBehind(report, match.result).some((each) => asked.has(each));
    return asked.has(match.unit === 'target' ? match.result : match.target);
  }
  return matches.sort(
    (a, b) =>
      unitOrder.indexOf(a.unit) - unitOrder.indexOf(b.unit) ||
      Number(isAsked(b)) - Number(isAsked(a)) ||
      severity(b.result) - severity(a.result),
  );
}

/** The same, for a command: no match is an error that suggests an id. */
export function search(report: Report, query: string): Match[] {
  const matches = findMatches(report, query);
  if (matches.length === 0) throw nothingFound(report, query);
  return matches;
}
