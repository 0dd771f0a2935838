import type { Exchange as PublishedExchange } from '../../../model/facts.ts';
import type { Target } from '../../../model/target.ts';
import { shellWord } from '../../../util/shell-word.ts';
import { parseMessage } from '../connection/messages.ts';
import { compose, firstCall, suiteCapabilities } from '../connection/request.ts';
import { defaultUrl, type ConnectionSettings } from '../connection/settings.ts';
import { isStateless } from '../connection/versions.ts';

type Request = Pick<PublishedExchange, 'httpMethod' | 'requestHeaders' | 'request'>;

export const sessionHeader = /^mcp-session-id$/i;

/** Quoted so that the shell fills in `${NAME}`, and nothing else. */
const expanding = (text: string) => `"${text.replace(/["\\`]|\$(?!\{\w+\})/g, '\\$&')}"`;

function handshakeOf(version: string): Request[] {
  return [
    { ...firstCall(version, suiteCapabilities(version)), id: 0 },
    { method: 'notifications/initialized', version },
  ].map((call) => {
    const { headers, body } = compose(call);
    return { httpMethod: 'POST', requestHeaders: headers, request: JSON.stringify(body) };
  });
}

function curl(
  { httpMethod, requestHeaders = {}, request }: Request,
  target: Target,
  options: string,
): string {
  const { url = defaultUrl, headers = {} } = target;
  const isLocal = /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/][^?@]*)?$/.test(url);
  const sent = Object.entries(requestHeaders).map(([name, value]) =>
    sessionHeader.test(name) ? `"${name}: $SESSION"` : shellWord(`${name}: ${value}`),
  );
  // A header's value may be a secret, so it is shown only if it is just a reference to a variable.
  const added = Object.entries(headers).map(([name, template]) => {
    const variable = `\${${name.toUpperCase().replace(/\W/g, '_')}}`;
    return expanding(`${name}: ${/^(?:(?:Bearer|Basic) )?\$\{\w+\}$/.test(template) ? template : variable}`);
  });
  return [
    `curl ${options}`,
    ...(httpMethod === (request === undefined ? 'GET' : 'POST') ? [] : [`-X ${httpMethod}`]),
    isLocal ? expanding(url) : '"$URL"',
    ...[...sent, ...added].map((header) => `-H ${header}`),
    ...(request === undefined ? [] : [`--data-raw ${shellWord(request)}`]),
  ].join(' ');
}

/** Shell commands that send a request again, after the handshake that it needs. */
export function repeatCommand(sent: Request, target: Target & ConnectionSettings): string | undefined {
  const { protocol = '', stdio, args = [], cwd } = target;
  const isOpening = parseMessage(sent.request)?.method === 'initialize';
  const [initialize, initialized] = isOpening || isStateless(protocol) ? [] : handshakeOf(protocol);
  if (stdio) {
    if (sent.request === undefined) return undefined;
    const lines = [initialize, initialized, sent].flatMap((each) => each?.request ?? []).map(shellWord);
    const server = [stdio.trim(), ...args.map(expanding)].join(' ');
    const started = cwd
      ? `(cd ${shellWord(cwd)} && ${server})`
      : /[;&|\n]/.test(server)
        ? `(${server})`
        : server;
    // Many servers exit as soon as their input ends, before they have answered.
    return `{ printf '%s\\n' ${lines.join(' ')}; sleep 2; } | ${started}`;
  }
  if (!sent.httpMethod) return undefined;
  const hasSession = Object.keys(sent.requestHeaders ?? {}).some((name) => sessionHeader.test(name));
  if (!hasSession || !initialize || !initialized) return curl(sent, target, '-i');
  const inSession = {
    ...initialized,
    requestHeaders: { ...initialized.requestHeaders, 'Mcp-Session-Id': '' },
  };
  return [
    `SESSION=$(${curl(initialize, target, `-so /dev/null -w '%header{mcp-session-id}'`)})`,
    curl(inSession, target, '-s'),
    curl(sent, target, '-i'),
  ].join('\n');
}
