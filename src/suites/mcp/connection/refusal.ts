import ms from 'ms';
import { clip } from '../../reading/files.ts';
import { valueAt } from '../../../util/value-at.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import type { Answer } from './endpoint.ts';
import { textAt } from './messages.ts';

function kindOf(answer: Extract<Answer, { status: number }>): string {
  const status = `HTTP ${answer.status}`;
  if (answer.kind === 'other') {
    if (answer.location)
      return `${status}, a redirect to another origin, which the target’s \`url\` must name`;
    const type = answer.type ?? 'no content type';
    const bodies = {
      empty: `an empty body (${type})`,
      json: 'JSON that is not a JSON-RPC response',
      text: type === 'text/html' ? 'an HTML page' : `a body of ${type} that holds no JSON-RPC response`,
    };
    return `${status} and ${bodies[answer.body]}`;
  }
  const { error } = answer.message;
  if (!error) return 'a result that lacks its protocol version or its capabilities';
  const words = clip(textAt(error, 'message'), 200);
  const code = Number(valueAt(error, ['code'])) || 'with no code';
  return `${answer.status === 200 ? '' : `${status} and `}JSON-RPC error ${code}${words ? `, "${words}"` : ''}`;
}

/** Says what a server did in place of answering properly. */
export function refusalOf(answer: Answer, method: string, limit: number): RecordedReason {
  if (answer.kind === 'silence') {
    return { code: 'timed-out', detail: `The server did not answer ${method} within ${ms(limit)}.` };
  }
  if (answer.kind === 'broken') {
    const what = answer.cause.startsWith('HPE_') ? 'was answered with something other than HTTP' : 'failed';
    return { code: 'subject-unreachable', detail: `The connection for ${method} ${what} (${answer.cause}).` };
  }
  const code = answer.status === 401 || answer.status === 403 ? 'unauthorized' : 'subject-unreachable';
  return { code, detail: `The server answered ${method} with ${kindOf(answer)}.` };
}
