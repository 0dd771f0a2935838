import { unescape } from 'node:querystring';
import type { Target } from '../../model/target.ts';
import { holdsToken, isSecretName, isSettingName, looksRandom } from '../../util/recognise-secrets.ts';

/** How sure it is that a value is secret. All are cut from messages, and only the surer ones from ids. */
const certainties = ['possible', 'likely', 'certain'] as const;
type Certainty = (typeof certainties)[number];

/** The values to keep out of results. `source` is the variable, header or flag that each came from. */
export type Secrets = Map<string, { certainty: Certainty; source: string }>;

/** Settings and stand-ins, which hide nothing and are everywhere in ordinary text. */
const ordinary =
  /^(?:.{0,3}|\d{1,5}|true|false|none|null|auto|test|debug|default|enabled|disabled|required|basic|bearer|token|secret|password|localhost|127\.0\.0\.1)$/is;

export const variableReference = /\$\{(\w+)\}/g;

/** The password of a URL, which people often leave unescaped. A port and what follows it are none. */
export const urlCredentials =
  /:\/\/([^\s/:?#"'<>[]{0,256}):(?!(?:\d{1,5}|\$\{?PORT\}?)(?:[/"',;)\\\]>]|\?\w+=)|\$\{?\w+\}?@)((?:(?!:\/\/|["'],)\S){1,256})@(?=[\w[$/])/g;

export function addSecret(secrets: Secrets, value = '', certainty: Certainty = 'likely', source = ''): void {
  const whole = value.trim();
  // A key file may be echoed line by line.
  const parts = whole.includes('\n') ? whole.split(/\s*\n\s*/).filter((line) => line.length >= 8) : [whole];
  for (const part of parts) {
    const known = certainties.indexOf(secrets.get(part)?.certainty as Certainty);
    if (!ordinary.test(part) && certainties.indexOf(certainty) > known)
      secrets.set(part, { certainty, source });
  }
}

function addLogin(secrets: Secrets, user: string, password: string, source: string): void {
  for (const value of [password, unescape(password)]) addSecret(secrets, value, 'certain', source);
  const basic = Buffer.from(`${unescape(user)}:${unescape(password)}`).toString('base64');
  addSecret(secrets, basic, 'certain', `${source} basic`);
}

/** A named value, and the secrets inside it: a URL's password, a connection string's, a field of JSON. */
function addVariable(secrets: Secrets, name: string, value: string): void {
  if (isSecretName(name)) addSecret(secrets, value, 'certain', name);
  for (const [, user = '', password = ''] of value.matchAll(urlCredentials))
    addLogin(secrets, user, password, name);
  const fields = /(?:^|[?&;,{\s])"?([\w.-]{1,60})(?:=([^&;\s]+)|":\s*"((?:[^"\\]|\\.)+)")/g;
  for (const [, field = '', plain, quoted] of value.matchAll(fields)) {
    if (isSecretName(field))
      addSecret(secrets, plain ?? quoted?.replaceAll('\\n', '\n'), 'certain', `${name} ${field}`);
  }
}

function addHeader(secrets: Secrets, name: string, value: string): void {
  if (!isSecretName(name)) return addSecret(secrets, value, 'likely', name);
  addSecret(secrets, value, 'certain', name);
  // A subject may echo the credential without its scheme, or one cookie of several.
  const [, scheme = '', credential = ''] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  addSecret(secrets, credential, 'certain', name);
  const login = /^basic$/i.test(scheme) ? Buffer.from(credential, 'base64').toString() : '';
  addSecret(secrets, login.replace(/^[^:]*:/, ''), 'certain', name);
  for (const [, key, cookie] of value.matchAll(/(\w*)=([^;\s]+)/g))
    addSecret(secrets, cookie, 'certain', `${name} ${key}`);
}

/** `written` is the address as the settings have it. What a variable adds to it may be quoted alone. */
function addUrl(secrets: Secrets, address: string, written: string): void {
  addVariable(secrets, 'url', address);
  const url = URL.parse(address);
  if (!url) return;
  addSecret(secrets, unescape(url.username));
  for (const [name, value] of url.searchParams)
    addSecret(secrets, value, isSecretName(name) ? 'certain' : 'likely', name);
  const parts = [url.hostname, ...url.pathname.split('/').filter((part) => part.length >= 12)];
  for (const part of parts) if (!written.includes(part)) addSecret(secrets, part);
}

const shellToken = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|<>()`"'\\])+|[;&|\n]/gs;

/** A shell word as the program gets it. */
function unquote(word: string, lookUp: (name: string) => string): string {
  const expand = (text: string) =>
    text.replace(
      /\\(.)|\$\{?(\w+)(?::?-([^}]*))?\}?/gs,
      (_, sign, name, fallback) => sign ?? (lookUp(name) || (fallback ?? '')),
    );
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|((?:\\.|[^'"\\])+)/gs,
    (_, single, double, bare) => single ?? expand(double ?? bare),
  );
}

/** Programs whose `-p` takes a password, where most take a port. */
const takesPassword = /\b(?:mysql\w*|mariadb\w*|mongo\w*|sshpass|docker login)\b/;

/** The credentials that are typed in a command line. */
function addCommand(secrets: Secrets, line: string, lookUp: (name: string) => string): void {
  const typed: string[] = line.match(shellToken) ?? [];
  // The stored command has the value as it was typed, and messages have it as the program got it.
  const asTyped = (word: string) =>
    /\$[{\w(]/.test(word) && !word.includes("'") ? '' : word.replace(/^([^='"]*=)?(["'])(.*)\2$/s, '$1$3');
  for (const words of [typed.map((word) => unquote(word, lookUp)), typed.map(asTyped)]) {
    for (const [index, word] of words.entries()) {
      const [, key, joined] =
        /^([\w.-]+)=(.*)$/s.exec(word) ??
        (takesPassword.test(line) ? /^(-p)(.+)$/.exec(word) : /^(-u)(.+:.+)$/.exec(word)) ??
        [];
      const next = words[index + 1] ?? '';
      const [name, value] = key
        ? [key, joined ?? '']
        : word.startsWith('-') && !/^[-;&|\n]/.test(next)
          ? [word, next]
          : ['', word];
      const [, label = '', rest = ''] = /^([^\s:]*): ?(.+)$/s.exec(value) ?? [];
      if (/^-(?:u|U|-user|-proxy-user|a|-auth)$/.test(name) && /\D/.test(label) && rest)
        addLogin(secrets, label, rest, name);
      else if (/^-(?:H|-header)$/.test(name) && isSecretName(label)) addHeader(secrets, label, rest);
      else addVariable(secrets, name === '-p' && takesPassword.test(line) ? '--password' : name, value);
    }
  }
  // A quoted word may be a command of its own, as after `sh -c`.
  for (const word of typed) {
    const inner = /^(["'])(.*\s.*)\1$/s.exec(word)?.[2];
    if (inner) addCommand(secrets, inner, lookUp);
  }
}

/** All that is known to be secret from a target's settings, this environment, and the command of an ingested run. */
export function secretsOf(target: Target, ingestedCommand = ''): Secrets {
  const secrets: Secrets = new Map();
  const { commands, url, args = [], env = {}, headers = {} } = target;
  const fillFrom = (text: string, own: typeof env) =>
    text.replace(variableReference, (_, name: string) => own[name] ?? process.env[name] ?? '');
  const fill = (text: string) => fillFrom(fillFrom(text, env), {});

  const own = Object.entries(env).map(([name, value]) => [name, fillFrom(value ?? '', {})]);
  for (const [name = '', value = ''] of [...Object.entries(process.env), ...own]) {
    addVariable(secrets, name, value);
    if (holdsToken(name, value)) addSecret(secrets, value, 'likely', name);
  }
  for (const [name, value] of Object.entries(headers)) addHeader(secrets, name, fill(value));
  if (url) addUrl(secrets, fill(url), url);
  const lines = [...commands, args.map((arg) => JSON.stringify(arg)).join(' '), ingestedCommand];
  for (const line of lines) addCommand(secrets, line, (name) => fill(`\${${name}}`));

  const templates = [...lines, url, ...Object.values(env), ...Object.values(headers)].join('\n');
  for (const [, name = ''] of templates.matchAll(variableReference)) {
    const value = process.env[name] ?? '';
    // A name, path or address may be part of an id.
    const isPlain = /^[\p{L}\p{N} _./:@-]*$/u.test(value) && !looksRandom(value);
    if (!isSettingName(name)) addSecret(secrets, value, isPlain ? 'possible' : 'likely', name);
  }
  return secrets;
}

/** Whether a variable holds a secret, by its own name, its value, or where the target uses it. */
export function isSecretVariable(secrets: Secrets, name: string): boolean {
  const value = process.env[name]?.trim() ?? '';
  return isSecretName(name) || holdsToken(name, value) || secrets.get(value)?.certainty === 'certain';
}
