import { basename, dirname } from 'node:path';
import { safeName } from '../../util/names.ts';
import { requiredNames } from './catalog.ts';

/** What a result's path says about it. The file itself names neither scenario nor role. */
interface ResultName {
  scenario: string;
  role?: string;
  /** When its scenario started. */
  time?: string;
}

/** The time that the suite adds to the name of a scenario's folder. */
export const timeSuffix = /-(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)-(\d{3})Z$/;

const authorizationNames = ['authorization-server-metadata-endpoint', 'authorization-code-grant'];

let known: Map<string, ResultName> | undefined;

/** People who save the scenario `auth/x` as one file name it `auth-x` or `auth__x`. */
const withSlash = (name: string) => name.replace(/^auth[/_.-]+/, 'auth/');

function knownAs(name: string): ResultName | undefined {
  known ??= new Map([
    ...authorizationNames.map((scenario) => [scenario, { scenario, role: 'authorization' }] as const),
    ...['server', 'client'].flatMap((role) =>
      // Verdicts' own evidence files are named by `safeName`.
      requiredNames(role).flatMap((scenario) =>
        [scenario, safeName(scenario)].map((key) => [key, { scenario, role }] as const),
      ),
    ),
  ]);
  return known.get(withSlash(name)) ?? known.get(name);
}

/** The suite puts the role before a server's scenario, and some scenarios begin with `server-` themselves. */
function identify(name: string, parent: string, hasTime: boolean): ResultName {
  const [, prefix, rest = name] = /^(authorization-server|server|client)-(.+)$/.exec(name) ?? [];
  const role = prefix === 'authorization-server' ? 'authorization' : prefix;
  const inner = knownAs(rest);
  if (inner && inner.role === role) return inner;
  const whole = knownAs(name) ?? knownAs(`auth/${name}`);
  if (whole) return whole;
  if (hasTime && role && role !== 'client') return { scenario: rest, role };
  if (parent === 'auth') return { scenario: `auth/${name}`, role: 'client' };
  return { scenario: withSlash(name), role: hasTime ? 'client' : undefined };
}

/** Names a result by its folder, or by a flat file such as `ping.checks.json`. */
export function resultName(path: string): ResultName {
  const place = basename(path) === 'checks.json' ? dirname(path) : path;
  const name = basename(place).replace(/(?:[._-]checks)?\.json$/, '');
  const found = timeSuffix.exec(name);
  const identity = identify(name.slice(0, found?.index), basename(dirname(place)), found !== null);
  const time = found ? `${found[1]}T${found.slice(2, 5).join(':')}.${found[5]}Z` : undefined;
  return { ...identity, time };
}
