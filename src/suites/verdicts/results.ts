// Another site's results as facts. Its text is untrusted, and it may be of an older or a later version of Verdicts.
import { z } from 'zod';
import type { CheckFact, Facts, ScenarioFact } from '../../model/facts.ts';
import { webUrl } from '../../model/fields.ts';
import { releaseName } from '../../model/release.ts';
import { recordedCodeSchema, type RecordedReason } from '../../model/verdict.ts';
import { cleanName, refuseTooMany } from '../reading/collector.ts';
import { clip } from '../reading/files.ts';

export const name = z.string().transform((value) => cleanName(value));
export const message = z.string().transform((value) => clip(value));
export const address = webUrl.optional().catch(undefined);
export const reasonSchema = z.object({ code: name, detail: message });

export const releases = z.array(releaseName).max(1000);

const sinceSchema = z.object({
  change: z.enum(['passes', 'regressed']),
  release: releaseName.optional(),
  previous: releaseName.optional(),
  untested: releases.optional(),
});

const verdictShape = { verdict: z.enum(['passed', 'failed', 'blocked']), reason: reasonSchema.optional() };

export const scenarioSchema = z.object({
  ...verdictShape,
  id: name.pipe(z.string().min(1)),
  title: name.optional(),
  group: name.optional(),
  url: address,
  scored: z.boolean().default(true),
  since: sinceSchema.optional().catch(undefined),
  checks: z
    .array(
      z.object({
        ...verdictShape,
        id: name,
        name: name.optional(),
        raw: name.optional(),
        message: message.optional(),
        advisory: z.boolean().optional(),
        outsideRollUp: z.string().optional(),
      }),
    )
    .default([]),
});

type Scenario = z.output<typeof scenarioSchema>;
type Result = Pick<Scenario, 'verdict' | 'reason'>;

export const isStale = ({ verdict, reason }: Result): boolean =>
  verdict === 'blocked' && reason?.code === 'stale';

export function recordedReason(reason: Result['reason']): RecordedReason {
  const code = recordedCodeSchema.safeParse(reason?.code).data;
  const detail = reason?.detail?.trim() || 'The site gave no reason.';
  return code
    ? { code, detail }
    : { code: 'inconclusive', detail: reason ? `${reason.code}: ${detail}` : detail };
}

/** A stale pass is stored as a pass. The run is marked stale, so the judge blocks it again. */
const passed = (result: Result) => result.verdict === 'passed' || isStale(result);

function checkOf(check: Scenario['checks'][number]): CheckFact {
  const fact = { id: check.id, name: check.name, raw: check.raw ?? check.verdict, message: check.message };
  if (passed(check)) return { ...fact, outcome: 'success' };
  if (check.verdict === 'failed') return { ...fact, outcome: check.advisory ? 'warning' : 'failure' };
  const { code, detail } = recordedReason(check.reason);
  return { ...fact, outcome: 'untested', code, message: detail };
}

/** Its verdict here is the worse of the one that the site gave it and those of its checks. */
function scenarioOf(
  scenario: Scenario,
  groupUrls: Map<string | undefined, string | undefined>,
): ScenarioFact {
  const { id, title, group, url, verdict } = scenario;
  const checks = scenario.checks.filter(({ outsideRollUp }) => !outsideRollUp).map(checkOf);
  const isShown = checks.some(({ outcome }) =>
    verdict === 'failed' ? outcome === 'failure' || outcome === 'warning' : true,
  );
  const blocked = verdict === 'blocked' && !isStale(scenario) ? recordedReason(scenario.reason) : undefined;
  if (!isShown && !blocked) checks.push(checkOf({ ...scenario, id: 'test' }));
  return { id, title, group, url, groupUrl: groupUrls.get(group), checks, blocked };
}

export function factsOf(scenarios: Scenario[], groups: { id: string; url?: string }[]): Facts {
  refuseTooMany(scenarios.reduce((sum, { checks }) => sum + Math.max(1, checks.length), 0));
  const groupUrls = new Map<string | undefined, string | undefined>(groups.map(({ id, url }) => [id, url]));
  const byId = new Map<string, ScenarioFact>();
  for (const scenario of scenarios) {
    const fact = scenarioOf(scenario, groupUrls);
    const first = byId.get(fact.id);
    // Of two results with one id, the worst counts.
    if (!first) byId.set(fact.id, fact);
    else
      Object.assign(first, {
        checks: first.checks.concat(fact.checks),
        blocked: first.blocked ?? fact.blocked,
      });
  }
  const scored = new Set(scenarios.filter((each) => each.scored).map(({ id }) => id));
  return {
    scenarios: [...byId.values()],
    observations: {
      unscored: [...byId.keys()].filter((id) => !scored.has(id)),
      since: scenarios.flatMap(({ id, since }) => (since ? { id, since } : [])),
    },
  };
}
