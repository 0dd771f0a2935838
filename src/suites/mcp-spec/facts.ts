import type { CheckFact, Exchange as PublishedExchange, ScenarioFact } from '../../model/facts.ts';
import { itemKey, type ItemTest } from '../../model/interface.ts';
import type { Exchange } from '../mcp/connection/exchange.ts';
import { messagesIn, textAt } from '../mcp/connection/messages.ts';
import { toRaw, type RawExchange } from '../mcp/publish/exchanges.ts';
import type { Outcome } from './check.ts';
import { levelLabels, linkOf } from './rules/index.ts';
import type { Finding } from './rules/rule.ts';
import type { Server } from './server.ts';

/** Stores the exchanges behind a check under a unique name, and gives them as they may be published. */
export type Publish = (name: string, exchanges: RawExchange[]) => PublishedExchange[] | undefined;

/** How many of a rule's failures are listed one by one. */
const maxListed = 10;

function faultOf(exchange: Exchange, { at, message = exchange.response }: Finding): RawExchange['fault'] {
  if (!at)
    return exchange.strayText[0] === undefined
      ? undefined
      : { response: exchange.received.indexOf(exchange.strayText[0]), path: [] };
  const wanted = JSON.stringify(message);
  const response = exchange.received.findIndex((text) =>
    messagesIn(text).some((each) => JSON.stringify(each) === wanted),
  );
  return { response, path: at as (string | number)[] };
}

function rawExchange(exchange: Exchange, finding: Finding, { transport }: Server): RawExchange {
  const { sent } = exchange;
  // A repeat command sends one whole message to the target's URL, with its headers, and reads the answer there.
  const isRepeatable = transport !== 'sse' && !sent.url && !sent.isAnonymous && !Array.isArray(sent.text);
  return {
    ...toRaw(exchange),
    fault: exchange === finding.exchanges.at(-1) ? faultOf(exchange, finding) : undefined,
    // An error about a made-up name holds no private data, so it is published whole.
    isFixture:
      sent.isInvalid &&
      /verdicts/.test(textAt(sent.params, 'name') ?? textAt(sent.params, 'uri') ?? '') &&
      !exchange.response?.result,
    isUnrepeatable: !isRepeatable,
  };
}

const isFault = ({ problem, blocked }: Finding) => Boolean(problem ?? blocked);

/** The findings that become checks, failures first. Of those with the same name, only the worst is kept. */
function faultsOf({ findings }: Outcome): Finding[] {
  const sorted = findings.filter(isFault).sort((a, b) => Number(!a.problem) - Number(!b.problem));
  return [...Map.groupBy(sorted, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
}

/** The id of the one check for everything that passed, in a rule where something else did not. */
const theRest = 'the rest';

/** A rule is a scenario. It has a check for each thing that did not pass, and one for all that did. */
export function scenarioOf(
  outcome: Outcome,
  server: Server,
  publish: Publish,
  showsPasses: boolean,
): ScenarioFact {
  const { rule, area, level, findings } = outcome;
  const url = linkOf(rule, server.version);
  const links = [{ title: `The specification (${levelLabels[level]})`, url }];
  const published = (finding: Finding, index: number) =>
    publish(
      `${rule.id}-${index + 1}`,
      finding.exchanges.map((exchange) => rawExchange(exchange, finding, server)),
    );

  const faults = faultsOf(outcome);
  const checks = faults.slice(0, maxListed).map((finding, index): CheckFact => {
    const { name: id = rule.id, problem, blocked } = finding;
    const shared = { id, links, exchanges: published(finding, index) };
    if (!problem)
      return {
        ...shared,
        outcome: 'untested',
        raw: 'not tested',
        code: blocked?.code,
        message: blocked?.detail,
      };
    const unlisted = index === maxListed - 1 ? faults.length - maxListed : 0;
    const more = unlisted > 0 ? ` ${unlisted} more did not pass.` : '';
    const message = `${problem}${more}\nRemedy: ${rule.remedy}`;
    return { ...shared, outcome: 'failure', raw: 'failed', message };
  });
  const faulty = new Set(faults.map(({ name }) => name));
  const passes = findings.filter(({ name }) => !faulty.has(name));
  if (passes.length > 0) {
    const exchanges = showsPasses ? [...new Set(passes.flatMap(({ exchanges }) => exchanges))] : [];
    const id = faults.length > 0 ? theRest : rule.id;
    checks.push({
      id,
      outcome: 'success',
      raw: 'passed',
      exchanges: published({ exchanges }, checks.length),
    });
  }
  // Titles are shown as plain text.
  const title = rule.title.replaceAll('`', '') + (level === 'must' ? '' : ` (${levelLabels[level]})`);
  return { id: rule.id, title, group: area, url, checks };
}

/** For each listed item, by `itemKey`, the results that are about it. */
export function itemTests(outcomes: Outcome[]): Map<string, ItemTest[]> {
  const tests = outcomes.flatMap((outcome) => {
    const faults = faultsOf(outcome);
    const listed = new Set(faults.slice(0, maxListed));
    const byItem = Map.groupBy(outcome.findings, ({ item }) => item && itemKey(item));
    return [...byItem].flatMap(([key, findings]) => {
      const own =
        findings.find((finding) => listed.has(finding) && finding.problem) ??
        findings.find((finding) => listed.has(finding));
      const hasPassedAlone = faults.length > 0 && !findings.some(isFault);
      const test = {
        scenario: outcome.rule.id,
        check: hasPassedAlone ? theRest : own?.name,
        used: findings[0]?.item?.used,
      };
      return key ? { key, test } : [];
    });
  });
  return new Map(
    [...Map.groupBy(tests, ({ key }) => key)].map(([key, all]) => [key, all.map(({ test }) => test)]),
  );
}
