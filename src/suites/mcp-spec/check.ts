import { Blocked, orBlocked } from '../mcp/connection/blocked.ts';
import { isStateless } from '../mcp/connection/versions.ts';
import { callRules } from './rules/calls.ts';
import { areas, runsAt } from './rules/index.ts';
import { phases, type Finding, type Level, type Rule } from './rules/rule.ts';
import { toolRules } from './rules/tools.ts';
import type { Server } from './server.ts';
import type { ToolCall } from './settings.ts';

/** What one rule found. A rule that does not apply to this server has no outcome. */
export interface Outcome {
  rule: Rule;
  area: string;
  level: Level;
  findings: Finding[];
}

export interface CheckOptions {
  calls: ToolCall[];
  /** The time limit for a call, in milliseconds. */
  callLimit: number;
  /** The id of the one rule to run. */
  only?: string;
}

export function allRules({ calls, callLimit }: CheckOptions): Pick<Outcome, 'rule' | 'area'>[] {
  const all = { ...areas, Tools: [...toolRules, ...callRules(calls, callLimit)] };
  return Object.entries(all).flatMap(([area, rules]) => rules.map((rule) => ({ rule, area })));
}

function levelOf({ level, lower, since }: Rule, server: Server): Level {
  if (since && server.version < since) return 'later';
  return lower?.when(server) ? lower.to : level;
}

function fits(rule: Rule, { version, transport }: Server): boolean {
  return runsAt(rule, version) && (rule.transports?.includes(transport) ?? true);
}

async function findingsOf(rule: Rule, server: Server, refusal: Blocked | undefined): Promise<Finding[]> {
  if (!refusal && rule.needs && !server.declares(rule.needs)) return [];
  const found = refusal && !rule.needsNoSession ? refusal : await orBlocked(async () => rule.check(server));
  if (found instanceof Blocked) {
    // A failed handshake blocks many rules. Only the rule on the handshake keeps its exchanges.
    const isOnHandshake = rule.id === (isStateless(server.version) ? 'discover' : 'initialize');
    return [{ blocked: found.reason, exchanges: found !== refusal || isOnHandshake ? found.exchanges : [] }];
  }
  const findings = [found].flat().filter((each) => each !== undefined);
  // If the handshake failed, a review rule saw too little traffic to pass. It can still fail.
  const cannotPass = refusal && rule.phase === 'review' && !findings.some(({ problem }) => problem);
  return cannotPass ? [{ blocked: refusal.reason, exchanges: [] }] : findings;
}

/** Runs the rules against a server. `stopped` says why they could not all be run. */
export async function checkServer(
  server: Server,
  options: CheckOptions,
): Promise<{ outcomes: Outcome[]; stopped?: Blocked }> {
  const opened = await orBlocked(() => server.session());
  const refusal = opened instanceof Blocked ? opened : undefined;
  const rules = allRules(options).filter(({ rule }) => fits(rule, server));
  const isWanted = ({ id }: Rule) => options.only === undefined || id === options.only;
  // A review rule examines what the other rules sent, so they must all run.
  const needsAll = rules.some(({ rule }) => isWanted(rule) && rule.phase === 'review');

  const found = new Map<Rule, Finding[]>();
  try {
    for (const phase of phases) {
      // What a process prints as it ends is reviewed too.
      if (phase === 'review') await server.closeSession();
      for (const { rule } of rules) {
        if ((rule.phase ?? 'ordinary') !== phase || !(needsAll || isWanted(rule))) continue;
        found.set(rule, await findingsOf(rule, server, refusal));
      }
    }
  } finally {
    await server.closeSession();
  }
  const outcomes = rules.flatMap(({ rule, area }) => {
    const findings = found.get(rule) ?? [];
    return isWanted(rule) && findings.length > 0
      ? { rule, area, level: levelOf(rule, server), findings }
      : [];
  });
  return { outcomes, stopped: server.stopped };
}
