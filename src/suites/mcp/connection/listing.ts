import type { Provenance } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { fitsParts } from '../../../util/pattern.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import { call, endSession, resultOf, type Answer, type Endpoint } from './endpoint.ts';
import { handshake, refusalOf, within, type TimeLimit } from './handshake.ts';
import { listAt, textAt } from './messages.ts';

/** What a server says that it has. A listing is absent when it is not declared, or could not be read. */
export interface Profile {
  subject?: Provenance['subject'];
  capabilities: string[];
  tools?: string[];
  /** Its tools take more than one page. */
  pagesTools?: true;
  prompts?: string[];
  resources?: string[];
  templates?: string[];
}

/** Names that no server has. */
export const absentName = 'test_absent_fixture';
const absentUri = 'test://absent-fixture';

const maxPages = 1000;

const listings = [
  { key: 'tools', needs: 'tools', method: 'tools/list', list: 'tools', field: 'name' },
  { key: 'prompts', needs: 'prompts', method: 'prompts/list', list: 'prompts', field: 'name' },
  { key: 'resources', needs: 'resources', method: 'resources/list', list: 'resources', field: 'uri' },
  {
    key: 'templates',
    needs: 'resources',
    method: 'resources/templates/list',
    list: 'resourceTemplates',
    field: 'uriTemplate',
  },
] as const;

/** Each declared capability, and each of its parts, as a dotted name. */
function capabilitiesIn(result: unknown): string[] {
  const keysOf = (value: unknown) =>
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, part]) =>
      part ? key : [],
    );
  const declared = valueAt(result, ['capabilities']);
  return keysOf(declared)
    .filter((name) => name !== 'experimental')
    .flatMap((name) => [name, ...keysOf(valueAt(declared, [name])).map((part) => `${name}.${part}`)])
    .sort();
}

function subjectIn(result: unknown): Profile['subject'] {
  const info =
    valueAt(result, ['_meta', 'io.modelcontextprotocol/serverInfo']) ?? valueAt(result, ['serverInfo']);
  return info
    ? { name: clip(textAt(info, 'name'), 200), version: clip(textAt(info, 'version'), 200) }
    : undefined;
}

/** The pages of a listing, or the answer that cut it short. */
async function readListing(
  endpoint: Endpoint,
  { method, list, field }: (typeof listings)[number],
  session: string | undefined,
  timeLimit: TimeLimit,
): Promise<string[][] | Answer> {
  const pages: string[][] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const answer = await call(endpoint, { method, params: { cursor }, session }, within(timeLimit));
    const items = listAt(resultOf(answer), list);
    if (!items) return answer;
    pages.push(items.flatMap((item) => textAt(item, field) ?? []));
    cursor = textAt(resultOf(answer), 'nextCursor');
    if (!cursor) return pages;
    if (cursors.has(cursor) || cursors.add(cursor).size === maxPages) return answer;
  }
}

/** Learns a server's capabilities and listings, or why it cannot be tested. */
export async function probe(endpoint: Endpoint, timeLimit: TimeLimit): Promise<Profile | RecordedReason> {
  const opened = await handshake(endpoint, timeLimit);
  if ('code' in opened) return opened;
  const { result, session } = opened;
  const profile: Profile = { subject: subjectIn(result), capabilities: capabilitiesIn(result) };
  const declared = listings.filter(({ needs }) => profile.capabilities.includes(needs));
  const unanswered: RecordedReason[] = [];
  await Promise.all(
    declared.map(async (listing) => {
      const read = await readListing(endpoint, listing, session, timeLimit);
      if (Array.isArray(read)) {
        profile[listing.key] = read.flat();
        if (listing.key === 'tools' && read.length > 1) profile.pagesTools = true;
      } else if (!('status' in read)) unanswered.push(refusalOf(read, listing.method, timeLimit.limit));
    }),
  );
  if (unanswered[0] && unanswered.length === declared.length) return unanswered[0];
  await endSession(endpoint, session, within(timeLimit));
  return profile;
}

/** Whether a resource is listed. A template counts only in the suite's scheme, as `{uri}` would fit anything. */
export function listsResource({ resources, templates = [] }: Profile, uri: string): boolean | undefined {
  const fitsTemplate = templates.some(
    (template) =>
      template.startsWith('test://') && template.includes('{') && fitsParts(template.split(/\{[^}]*\}/), uri),
  );
  return fitsTemplate || resources?.includes(uri);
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
