import cleanVersion from 'semver/functions/valid.js';
import { z } from 'zod';
import { oneOrMany, text } from '../../model/fields.ts';
import { isRunnable, type Target } from '../../model/target.ts';
import { fits } from '../../util/pattern.ts';
import { suggest } from '../../util/problem.ts';
import type { SettingProblem } from '../format.ts';
import { refuseSettings } from '../reading/settings.ts';
import { requiredNames } from './catalog.ts';
import { connectionProblems, connectionSettings } from './connection/settings.ts';
import { versions } from './connection/versions.ts';
import { usesPinnedSuite } from './package.ts';
import { pinnedOthers } from './pinned.ts';

// The suite has no scenarios for the first version.
const protocols: string[] = versions.slice(1);

export const settings = connectionSettings.extend({
  witness: z
    .boolean()
    .default(true)
    .describe('Whether Verdicts’ proxy, the witness, watches the suite’s traffic.'),
  allowTools: oneOrMany(text).optional().describe('Real tools that the suite may call.'),
});

export type McpSettings = z.output<typeof settings>;
export type McpTarget = Target & McpSettings;

function roleProblems(target: McpTarget): SettingProblem[] {
  const serving: (keyof McpTarget)[] = ['start', 'stdio', 'url', 'headers', 'allowTools'];
  switch (target.role) {
    case 'server':
      return [
        ...connectionProblems(target),
        ...(target.witness
          ? []
          : refuseSettings(
              target,
              ['stdio', 'headers', 'allowTools'],
              'needs the witness',
              'Remove `witness`.',
            )),
      ];
    case 'client':
      return refuseSettings(target, serving, 'is for servers', 'Start a client with `command`.');
    case 'authorization':
      return refuseSettings(
        target,
        [...serving, 'command'],
        'cannot be used with the authorization role, whose scenarios need a person at a browser',
        'Run the suite yourself, and record its results with `verdicts ingest`.',
      );
    default:
      if (!isRunnable(target)) return [];
      return [{ key: 'role', message: 'needs a `role`', hint: 'Add `role: server` or `role: client`.' }];
  }
}

function protocolProblems(target: Target): SettingProblem[] {
  const { protocol } = target;
  if (protocol === undefined) {
    const hint = `Add one, such as \`protocol: ${protocols.at(-1)}\`.`;
    return isRunnable(target) ? [{ key: 'protocol', message: 'needs a `protocol`', hint }] : [];
  }
  // Another build of the suite may know other versions, and drafts such as DRAFT-2026-v1.
  const allowsOthers = !isRunnable(target) || !usesPinnedSuite(target);
  if (protocols.includes(protocol) || (allowsOthers && /^(?:\d{4}-\d\d-\d\d|draft[\w.-]*)$/i.test(protocol)))
    return [];
  const message = `unknown protocol version "${protocol}"`;
  return [{ key: 'protocol', message, hint: suggest(protocol, protocols) }];
}

function suiteProblems({ suite }: Target): SettingProblem[] {
  if (!suite?.version) return [];
  if (suite.path) return [{ key: 'suite', message: 'the suite has a `version` or a `path`, not both' }];
  if (cleanVersion(suite.version) === suite.version) return [];
  const hint = 'Write one such as 0.1.16, or name a local build with `suite: { path: ../conformance }`.';
  return [{ key: 'suite', message: `"${suite.version}" is not an exact version of the suite`, hint }];
}

function scenarioProblems(target: Target): SettingProblem[] {
  if (!target.scenarios || !target.role) return [];
  const names = requiredNames(target.role);
  const isUnknown = (pattern: string) => {
    if (names.some((id) => fits(pattern, id))) return false;
    if (pattern.includes('*')) return true;
    const canTell = isRunnable(target) && usesPinnedSuite(target);
    return canTell && !Object.values(pinnedOthers).flat().includes(pattern);
  };
  return target.scenarios.filter(isUnknown).map((pattern) => ({
    key: 'scenarios',
    message: `"${pattern}" matches no ${target.role} scenario`,
    hint: suggest(pattern, names),
  }));
}

export function validate(target: McpTarget): SettingProblem[] {
  return [
    ...roleProblems(target),
    ...protocolProblems(target),
    ...suiteProblems(target),
    ...scenarioProblems(target),
  ];
}
