import type { Version } from '../../mcp/connection/versions.ts';
import { authorizationRules } from './authorization.ts';
import { headerRules } from './headers.ts';
import { httpRules } from './http.ts';
import { jsonRpcRules } from './json-rpc.ts';
import { lifecycleRules } from './lifecycle.ts';
import { messageRules } from './messages.ts';
import { pagingRules } from './paging.ts';
import { promptRules } from './prompts.ts';
import { resourceRules } from './resources.ts';
import type { Level, Rule } from './rule.ts';
import { sessionRules } from './sessions.ts';
import { statelessRules } from './stateless.ts';
import { toolRules } from './tools.ts';
import { utilityRules } from './utilities.ts';

/** The rules by area. Within a phase they run in this order. */
export const areas: Record<string, Rule[]> = {
  Lifecycle: lifecycleRules,
  'Stateless requests': statelessRules,
  Tools: toolRules,
  Resources: resourceRules,
  Prompts: promptRules,
  Pagination: pagingRules,
  Utilities: utilityRules,
  'HTTP transport': [...httpRules, ...headerRules, ...sessionRules],
  Authorization: authorizationRules,
  'JSON-RPC': jsonRpcRules,
  Messages: messageRules,
};

export const levelLabels: Record<Level, string> = {
  must: 'MUST',
  should: 'SHOULD',
  advice: 'advice',
  later: 'asked for only by a later version',
};

export function runsAt({ since, until, runsEarlier }: Rule, version: Version): boolean {
  return (runsEarlier || !since || version >= since) && (!until || version <= until);
}

/** The address of a rule's section, in the nearest version that has it. */
export function linkOf({ section, since }: Rule, version: Version): string {
  if (typeof section === 'string' && section.startsWith('https:')) return section;
  const places =
    typeof section === 'string' ? [[since ?? version, section] as const] : Object.entries(section);
  const [first = version, path] = places.findLast(([from]) => from <= version) ?? places[0] ?? [];
  return `https://modelcontextprotocol.io/specification/${first > version ? first : version}/${path}`;
}
