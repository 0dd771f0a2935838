import { unescape } from 'node:querystring';
import type { Target } from '../../model/target.ts';

/** Values to keep out of results. `true` marks one that is secret by its name, and not just by caution. */
export type Secrets = Map<string, boolean>;

export const secretName =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|AUTHORIZATION|COOKIE)S?(?![A-Z])|(?<![A-Z])(?:KEY|PASS|PAT|AUTH|DSN|JWT|BEARER)(?![A-Z])|_PWD$/i;
const aboutASecret =
  /[_-](?:FILE|PATH|DIR|SOCK|MODE|TYPE|NAME|HEADER|METHOD|PROVIDER|ENDPOINT)$|^GIT_CONFIG_KEY/i;

/** Settings and stand-ins, which hide nothing and are everywhere in ordinary text. */
const ordinary =
  /^(?:.{0,3}|\d{1,5}|true|false|none|null|auto|test|debug|default|enabled|disabled|required|basic|bearer|token|secret|password|localhost|127\.0\.0\.1)$/is;

export const variableReference = /\$\{(\w+)\}/g;

export function addSecret(secrets: Secrets, value: string | undefined, isCertain = false): void {
  const whole = value?.trim() ?? '';
  // A key file may be echoed line by line.
  const parts = whole.includes('\n') ? whole.split(/\s*\n\s*/).filter((line) => line.length >= 8) : [whole];
  for (const part of parts)
    if (!ordinary.test(part)) secrets.set(part, isCertain || secrets.get(part) === true);
}

/** A URL's password and, with `query`, its user and the values in its query. */
export function addUrlSecrets(secrets: Secrets, text: string, { query = true } = {}): void {
  const url = URL.parse(text);
  if (!url) return;
  const [user, password] = [unescape(url.username), unescape(url.password)];
  addSecret(secrets, password, true);
  if (password) addSecret(secrets, Buffer.from(`${user}:${password}`).toString('base64'), true);
  if (!query) return;
  addSecret(secrets, user);
  for (const [name, value] of url.searchParams) addSecret(secrets, value, secretName.test(name));
}

export function addVariable(secrets: Secrets, name: string, value: string): void {
  if (secretName.test(name) && !aboutASecret.test(name)) addSecret(secrets, value, true);
  if (value.includes('@')) addUrlSecrets(secrets, value, { query: false });
}

function addHeader(secrets: Secrets, name: string, value: string) {
  const isCertain = secretName.test(name);
  addSecret(secrets, value, isCertain);
  if (!isCertain) return;
  // A subject may echo the credential without its scheme, or one cookie of several.
  const [, scheme, credential = ''] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  addSecret(secrets, credential, true);
  if (scheme?.toLowerCase() === 'basic')
    addSecret(
      secrets,
      Buffer.from(credential, 'base64')
        .toString()
        .replace(/^[^:]*:/, ''),
      true,
    );
  for (const [, cookie] of value.matchAll(/=([^;\s]+)/g)) addSecret(secrets, cookie, true);
}

/** All that is known to be secret before a target runs, from its settings and this environment. */
export function secretsOf(target: Target): Secrets {
  const secrets: Secrets = new Map();
  const { commands, url, args = [], env = {}, headers = {} } = target;
  const fillFrom = (text: string, own: typeof env) =>
    text.replace(variableReference, (_, name: string) => own[name] ?? process.env[name] ?? '');
  const fill = (text: string) => fillFrom(fillFrom(text, env), {});

  for (const [name, value = ''] of Object.entries(process.env)) addVariable(secrets, name, value);
  for (const [name, value] of Object.entries(env)) addVariable(secrets, name, fillFrom(value ?? '', {}));
  for (const [name, value] of Object.entries(headers)) addHeader(secrets, name, fill(value));
  if (url) {
    addUrlSecrets(secrets, fill(url));
    // Of an address that a variable holds, the host or a key in the path may be quoted alone.
    const { hostname = '', pathname = '' } = URL.parse(fill(url)) ?? {};
    const parts = [hostname, ...pathname.split('/').filter((part) => part.length >= 12)];
    for (const part of parts) if (!url.includes(part)) addSecret(secrets, part);
  }

  const lines = [...commands, args.join(' ')].join('\n');
  for (const [, flag = '', value = ''] of lines.matchAll(/--([\w-]+)[= ]["']?([^\s"'$-][^\s"']*)/g)) {
    addVariable(secrets, flag, value);
  }
  const templates = [lines, url, ...Object.values(env), ...Object.values(headers)].join('\n');
  for (const [, name = ''] of templates.matchAll(variableReference)) addSecret(secrets, process.env[name]);
  return secrets;
}
