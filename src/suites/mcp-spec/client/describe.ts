import { oneLine } from '../../../util/printable.ts';
import { valueAt } from '../../../util/value-at.ts';
import { errorOf, hasResult, header, mediaType, resultOf, statusOf, type Trip } from './trip.ts';

/** A value as JSON on one short line. */
export function quoted(value: unknown, length = 120): string {
  return oneLine(JSON.stringify(value) ?? 'nothing', length);
}

function contentOf(trip: Trip): string | undefined {
  const error = errorOf(trip);
  if (error)
    return `error ${Number.isNaN(error.code) ? 'with no code' : error.code}, ${quoted(error.message, 200)}`;
  if (hasResult(trip)) return valueAt(resultOf(trip), ['isError']) ? 'a result with isError' : 'a result';
  if (trip.response) return 'a response that has neither result nor error';
  if (header(trip, 'location')) return 'a redirect to another origin';
  return trip.http?.body ? `a body of ${mediaType(trip.http) ?? 'no content type'}` : undefined;
}

/** What the server did, to go on from "The server": `answered with HTTP 500`, or `exited with status 1`. */
export function whatCame(trip: Trip): string {
  if (trip.fault) return trip.fault.what;
  const status = statusOf(trip);
  const parts = [
    status && !(status < 300 && trip.response && trip.sent.id !== undefined) && `HTTP ${status}`,
    contentOf(trip),
  ].filter(Boolean);
  if (parts.length === 0) return 'did not answer';
  return `answered with ${parts.join(' and ')}${status && !trip.response && trip.sent.id !== undefined && status < 300 ? ', and sent no response' : ''}`;
}
