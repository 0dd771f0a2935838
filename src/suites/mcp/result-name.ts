import { basename, dirname } from 'node:path';
import { safeName } from '../../util/names.ts';
import { requiredNames } from './requirements.ts';

/** What a result's path says about it. The file itself names neither scenario nor role. */
export interface ResultName {
  scenario: string;
  role?: string;
  /** When its scenario started. */
  time?: string;
}

export const stamp = /-(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)-(\d{3})Z$/;

const authorizationNames = ['authorization-server-metadata-endpoint', 'authorization-code-grant'];

let known: Map<string, ResultName> | undefined;

/** People who flatten `auth/x` write `auth-x` or `auth__x`. */
const spelling = (name: string) => name.replace(/^auth[/_.-]+/, 'auth/');

function knownAs(name: string): ResultName | undefined {
  known ??= new Map([
    ...authorizationNames.map((scenario) => [scenario, { scenario, role: 'authorization' }] as const),
    ...['server', 'client'].flatMap((role) =>
      // Verdicts keeps evidence under safe names.
      requiredNames(role).flatMap((scenario) =>
        [scenario, safeName(scenario)].map((key) => [key, { scenario, role }] as const),
      ),
    ),
  ]);
  return known.get(spelling(name)) ?? known.get(name);
}

function identify(name: string, parent: string, isStamped: boolean): ResultName {
  const [, prefix, rest = name] = /^(authorization-server|server|client)-(.+)$/.exec(name) ?? [];
  const role = prefix === 'authorization-server' ? 'authorization' : prefix;
  const inner = knownAs(rest);
  if (inner && inner.role === role) return inner;
  const whole = knownAs(name) ?? knownAs(`auth/${name}`);
  if (whole) return whole;
  if (isStamped && role && role !== 'client') return { scenario: rest, role };
  if (parent === 'auth') return { scenario: `auth/${name}`, role: 'client' };
  return { scenario: spelling(name), role: isStamped ? 'client' : undefined };
}

/** Names a result by its folder, or by a flat file such as `ping.checks.json`. */
export function resultName(path: string): ResultName {
  const place = basename(path) === 'checks.json' ? dirname(path) : path;
  const name = basename(place).replace(/(?:[._-]checks)?\.json$/, '');
  const found = stamp.exec(name);
  const identity = identify(name.slice(0, found?.index), basename(dirname(place)), found !== null);
  const time = found ? `${found[1]}T${found.slice(2, 5).join(':')}.${found[5]}Z` : undefined;
  return { ...identity, time };
}
