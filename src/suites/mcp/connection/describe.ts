import { clip } from '../../reading/files.ts';
import { errorOf, hasResult, header, mediaType, statusOf, type Exchange } from './exchange.ts';
import { isRefusal, parseMessage } from './messages.ts';

/** A value as JSON on one short line. `clip` cuts between words, since half a secret would escape redaction. */
export function quoted(value: unknown, length = 120): string {
  return clip(JSON.stringify(value), length) ?? 'nothing';
}

function describeContent(exchange: Exchange): string | undefined {
  const { response, http } = exchange;
  const error = errorOf(exchange);
  if (error)
    return `error ${Number.isNaN(error.code) ? 'with no code' : error.code}, ${quoted(error.message, 200)}`;
  if (hasResult(exchange)) return isRefusal(response) ? 'a result with isError' : 'a result';
  if (response) return 'a response that has neither result nor error';
  if (header(exchange, 'location')) return 'a redirect to another origin, which is not followed';
  if (!http?.body) return undefined;
  if (parseMessage(http.body)) return 'JSON that is not a JSON-RPC response';
  const type = mediaType(http) ?? 'no content type';
  return type === 'text/html' ? 'an HTML page' : `a body of ${type}`;
}

/** Completes the sentence "The server …", as in `answered with HTTP 500` or `exited with status 1`. */
export function describeAnswer(exchange: Exchange): string {
  if (exchange.noAnswer) return exchange.noAnswer.what;
  const status = statusOf(exchange);
  const isAcceptedRequest = status > 0 && status < 300 && exchange.sent.id !== undefined;
  const showsStatus = status > 0 && !(isAcceptedRequest && exchange.response);
  const content = describeContent(exchange) ?? (isAcceptedRequest && 'no JSON-RPC response');
  const parts = [showsStatus && `HTTP ${status}`, content].filter(Boolean);
  return parts.length > 0 ? `answered with ${parts.join(' and ')}` : 'did not answer';
}
