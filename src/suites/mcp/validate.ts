import { readFileSync } from 'node:fs';
import cleanVersion from 'semver/functions/valid.js';
import { fits } from '../../util/pattern.ts';
import { suggest } from '../../util/problem.ts';
import { isRunnable, type Target } from '../../model/target.ts';
import type { SettingProblem } from '../format.ts';
import { requiredNames } from './requirements.ts';
import { pinnedFolder, programIn, usesPinnedSuite } from './suite.ts';

const protocols = ['2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'];

type Key = keyof Target;

function refused(target: Target, keys: Key[], why: string, hint: string): SettingProblem[] {
  return keys
    .filter((key) => target[key] !== undefined)
    .map((key) => ({ key, message: `\`${key}\` ${why}`, hint }));
}

function roleProblems(target: Target): SettingProblem[] {
  const serving: Key[] = ['start', 'stdio', 'url', 'headers', 'allowTools'];
  switch (target.role) {
    case 'server':
      return [
        ...refused(target, ['command'], 'starts a client', 'Start a server with `start` or `stdio`.'),
        ...(target.stdio
          ? refused(target, ['start', 'url', 'headers'], 'is for HTTP, not `stdio`', 'Keep one of the two.')
          : []),
        ...(target.witness
          ? []
          : refused(target, ['stdio', 'headers', 'allowTools'], 'needs the witness', 'Remove `witness`.')),
      ];
    case 'client':
      return refused(target, serving, 'is for servers', 'Start a client with `command`.');
    case 'authorization':
      return refused(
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
  // Another suite may know other versions.
  const isOpen = !isRunnable(target) || !usesPinnedSuite(target);
  if (protocols.includes(protocol) || (isOpen && /^\d{4}-\d\d-\d\d$/.test(protocol))) return [];
  return [
    {
      key: 'protocol',
      message: `unknown protocol version "${protocol}"`,
      hint: suggest(protocol, protocols),
    },
  ];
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
    // A few scenarios are in no requirement set.
    const canTell = isRunnable(target) && usesPinnedSuite(target);
    return canTell && !readFileSync(programIn(pinnedFolder()), 'utf8').includes(`\`${pattern}\``);
  };
  return target.scenarios.filter(isUnknown).map((pattern) => ({
    key: 'scenarios',
    message: `"${pattern}" matches no ${target.role} scenario`,
    hint: suggest(pattern, names),
  }));
}

export function validate(target: Target): SettingProblem[] {
  return [
    ...refused(target, ['mapping', 'checks'], 'is not a setting of the mcp format', 'Remove it.'),
    ...roleProblems(target),
    ...protocolProblems(target),
    ...suiteProblems(target),
    ...scenarioProblems(target),
  ];
}
