import { clip } from '../../reading/files.ts';
import type { SeenRequest } from '../observations.ts';
import { valueAt } from '../../../util/value-at.ts';
import { textAt, type Message } from '../connection/messages.ts';
import { listsResource, type Profile } from '../connection/listing.ts';

/** What a request asks for, and whether the server lists it. */
export function requestOf(method: string, message: Message, profile: Profile): SeenRequest {
  const request: SeenRequest = { method, answer: 'none' };
  const uri = textAt(message, 'params', 'uri');
  // Any other address is one of the server's own, and may be private.
  if (uri?.startsWith('test://')) return { ...request, name: uri, listed: listsResource(profile, uri) };
  const name = textAt(message, 'params', 'name') ?? textAt(message, 'params', 'ref', 'name');
  if (name === undefined) return request;
  const listing = method === 'tools/call' ? profile.tools : profile.prompts;
  // A server that declares no prompts has none to complete.
  const hasNone = method === 'completion/complete' && !profile.capabilities.includes('prompts');
  return { ...request, name: clip(name, 200), listed: hasNone ? false : listing?.includes(name) };
}

export function answerIn(response: Message): SeenRequest['answer'] {
  if (response.error) return 'error';
  return valueAt(response, ['result', 'isError']) === true ? 'tool-error' : 'result';
}

/** Each different request once, without the handshakes that went well. */
export function noteworthy(requests: SeenRequest[]): SeenRequest[] {
  const kept = requests.filter(
    ({ method, answer, status }) =>
      !/^(?:notifications\/)?initialized?$/.test(method) ||
      status ||
      answer === 'overdue' ||
      answer === 'error',
  );
  return [...new Map(kept.map((request) => [JSON.stringify(request), { ...request }])).values()];
}
