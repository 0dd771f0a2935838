import type { Exchange } from '../../../model/facts.ts';
import type { Target } from '../../../model/target.ts';
import { shellWord } from '../../../util/shell-word.ts';
import { compose } from './endpoint.ts';
import { opening } from './handshake.ts';
import { isStateless, parseMessage } from './messages.ts';
import { defaultUrl, type ConnectionSettings } from './settings.ts';

type Request = Pick<Exchange, 'httpMethod' | 'requestHeaders' | 'request'>;

/** Quoted so that the shell fills in `${NAME}`, and nothing else. */
const expanding = (text: string) => `"${text.replace(/["\\`]|\$(?!\{\w+\})/g, '\\$&')}"`;

function handshakeOf(protocol: string): Request[] {
  return [
    { ...opening(protocol), id: 0 },
    { method: 'notifications/initialized', protocol },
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
    /^mcp-session-id$/i.test(name) ? `"${name}: $SESSION"` : shellWord(`${name}: ${value}`),
  );
  // A header's value is shown only where it just names a variable.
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

/** Shell commands that send a request again, after the handshake that it needs unless it was sent `alone`. */
export function repeatCommand(
  sent: Request,
  target: Target & ConnectionSettings,
  alone: boolean,
): string | undefined {
  const { protocol = '', stdio, args = [], cwd } = target;
  const isOpening = parseMessage(sent.request ?? '')?.method === 'initialize';
  const [initialize, initialized] = alone || isOpening || isStateless(protocol) ? [] : handshakeOf(protocol);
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
  const session = Object.entries(sent.requestHeaders ?? {}).find(([name]) => /^mcp-session-id$/i.test(name));
  if (!session || !initialize || !initialized) return curl(sent, target, '-i');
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
