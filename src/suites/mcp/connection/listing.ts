import type { Provenance } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { fitsParts } from '../../../util/pattern.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import { call, endSession, resultOf, type Answer, type Endpoint } from './endpoint.ts';
import { handshake, refusalOf, within, type TimeLimit } from './handshake.ts';
import { capabilitiesIn, serverInfoIn, type Answers } from './interface.ts';
import { isStateless, listAt, textAt } from './messages.ts';

/** Why a listing could not be read to its end: it goes round in circles, its own cursor is refused, or it is too long. */
export type PagingFault = 'endless' | 'refused' | 'long';

/** The names of what a server has. A list is absent when it is not declared or cannot be read. */
export interface Profile {
  answers: Answers;
  subject?: Provenance['subject'];
  capabilities: string[];
  tools?: string[];
  /** Its tools take more than one page. */
  pagesTools?: true;
  prompts?: string[];
  resources?: string[];
  templates?: string[];
  /** By method. What was read up to the fault is in the lists. */
  pagingFaults: Map<string, PagingFault>;
}

/** Names that no server has. */
export const absentName = 'test_absent_fixture';
const absentUri = 'test://absent-fixture';

export const maxPages = 1000;
const maxPagesWithNothingNew = 100;

const listings = [
  { kind: 'tool', key: 'tools', needs: 'tools', method: 'tools/list', list: 'tools', field: 'name' },
  {
    kind: 'prompt',
    key: 'prompts',
    needs: 'prompts',
    method: 'prompts/list',
    list: 'prompts',
    field: 'name',
  },
  {
    kind: 'resource',
    key: 'resources',
    needs: 'resources',
    method: 'resources/list',
    list: 'resources',
    field: 'uri',
  },
  {
    kind: 'template',
    key: 'templates',
    needs: 'resources',
    method: 'resources/templates/list',
    list: 'resourceTemplates',
    field: 'uriTemplate',
  },
] as const;

interface Listing {
  /** The first item of each name. */
  items: Map<string, unknown>;
  pages: number;
  fault?: PagingFault;
}

/** Every page of a listing, or the answer that came in place of one. */
async function readListing(
  endpoint: Endpoint,
  { method, list, field }: (typeof listings)[number],
  session: string | undefined,
  timeLimit: TimeLimit,
): Promise<Listing | Answer> {
  const items = new Map<string, unknown>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  let lastUsefulPage = 0;
  for (let page = 1; page <= maxPages; page++) {
    const answer = await call(endpoint, { method, params: { cursor }, session }, within(timeLimit));
    // Only the stateless versions say that "" is a cursor. Before them, many servers send it on the last page.
    const mayMeanEnd = cursor === '' && !isStateless(endpoint.protocol);
    const stop = (fault: PagingFault): Listing => ({
      items,
      pages: lastUsefulPage,
      fault: mayMeanEnd ? undefined : fault,
    });
    const found = listAt(resultOf(answer), list);
    if (!found)
      return page > 1 && answer.kind === 'message' && answer.status !== 429 ? stop('refused') : answer;
    for (const item of found) {
      const name = textAt(item, field);
      if (name === undefined || items.has(name)) continue;
      items.set(name, item);
      lastUsefulPage = page;
    }
    const next = textAt(resultOf(answer), 'nextCursor');
    if (next === undefined) return { items, pages: lastUsefulPage };
    // A cursor may repeat while the server keeps the position itself.
    if (page - lastUsefulPage >= (cursors.has(next) ? 1 : maxPagesWithNothingNew)) return stop('endless');
    cursors.add((cursor = next));
  }
  return { items, pages: maxPages, fault: 'long' };
}

function profileOf(result: unknown, protocol: string): Profile {
  const serverInfo = serverInfoIn(result);
  const [name, version] = ['name', 'version'].map((key) => clip(textAt(serverInfo, key), 200));
  return {
    answers: { opening: result, protocol, lists: {} },
    subject: serverInfo ? { name, version } : undefined,
    capabilities: capabilitiesIn(result),
    pagingFaults: new Map(),
  };
}

/** Learns a server's capabilities and listings, or why it cannot be tested. */
export async function probe(endpoint: Endpoint, timeLimit: TimeLimit): Promise<Profile | RecordedReason> {
  const opened = await handshake(endpoint, timeLimit);
  if ('code' in opened) return opened;
  const { result, session } = opened;
  const profile = profileOf(result, endpoint.protocol);
  const declared = listings.filter(({ needs }) => profile.capabilities.includes(needs));
  const unanswered: RecordedReason[] = [];
  await Promise.all(
    declared.map(async (listing) => {
      const { key, method } = listing;
      const read = await readListing(endpoint, listing, session, timeLimit);
      if ('kind' in read) {
        if (!('status' in read)) unanswered.push(refusalOf(read, method, timeLimit.limit));
        return;
      }
      profile[key] = [...read.items.keys()];
      if (!read.fault) profile.answers.lists[listing.kind] = [...read.items.values()];
      if (key === 'tools' && read.pages > 1) profile.pagesTools = true;
      if (read.fault) profile.pagingFaults.set(method, read.fault);
    }),
  );
  if (unanswered[0] && unanswered.length === declared.length) return unanswered[0];
  await endSession(endpoint, session, within(timeLimit));
  return profile;
}

/** A template counts only in the suite's scheme, as `{uri}` would fit anything. */
export const fitsTemplate = (template: string, uri: string): boolean =>
  template.startsWith('test://') && template.includes('{') && fitsParts(template.split(/\{[^}]*\}/), uri);

export function listsResource({ resources, templates = [] }: Profile, uri: string): boolean | undefined {
  return templates.some((template) => fitsTemplate(template, uri)) || resources?.includes(uri);
}

/** Whether a method such as `tools/call` turns down a name that nothing has. */
export async function refusesUnknown(
  endpoint: Endpoint,
  method: string,
  timeLimit: TimeLimit,
): Promise<boolean> {
  const opened = await handshake(endpoint, timeLimit);
  if ('code' in opened) return false;
  const params = method === 'resources/read' ? { uri: absentUri } : { name: absentName, arguments: {} };
  const answer = await call(endpoint, { method, params, session: opened.session }, within(timeLimit));
  await endSession(endpoint, opened.session, within(timeLimit));
  return (
    answer.kind === 'message' &&
    Boolean(answer.message.error ?? valueAt(answer.message, ['result', 'isError']))
  );
}
