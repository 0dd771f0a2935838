import { text } from 'node:stream/consumers';
import type { RecordedReason } from '../../../model/verdict.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import { requirementSet } from '../catalog.ts';
import { programIn } from '../package.ts';
import type { Build } from './bundle.ts';
import { ownEnvironment } from './install.ts';

/** One process of the suite. `args` select scenarios, and the preload skips those that are not in `scenarios`. */
export interface Launch {
  args: string[];
  scenarios: string[];
}

export interface Plan {
  scenarios: string[];
  /** As few as possible, since starting the suite takes as long as dozens of scenarios. */
  launches: Launch[];
  /** Why a scenario that the target lists cannot be run. */
  unrunnable: Map<string, RecordedReason>;
}

/** The build's scenarios for the role, each with the versions that it is for. */
async function listScenarios(context: RunContext, build: Build): Promise<Map<string, string[]>> {
  const { stdout, exited } = startProcess({
    command: process.execPath,
    args: [programIn(build.folder), 'list', `--${context.target.role}`],
    shell: false,
    cwd: context.scratch,
    env: ownEnvironment(),
    pipes: true,
    signal: context.signal,
  });
  const [listing] = await Promise.all([text(stdout), exited]);
  const lines = [...listing.matchAll(/^ +- (\S+)(?: \[(.*)\])?/gm)];
  return new Map(lines.map(([, id = '', tags = '2025-06-18,2025-11-25']) => [id, tags.split(',')]));
}

export function launchAlone(scenario: string, protocol: string, build: Build): Launch {
  const version = build.takesForce ? ['--spec-version', protocol, '--force'] : [];
  return { args: ['--scenario', scenario, ...version], scenarios: [scenario] };
}

/** `only` narrows the run to these of the target's scenarios. */
export async function planRun(
  context: RunContext,
  build: Build,
  protocol: string,
  only?: string[],
): Promise<Plan> {
  const { target, project } = context;
  const set = requirementSet(target.role, protocol, build.folder)?.map(({ id }) => id);
  const listed = only ?? (target.scenarios && project.known.get(target.id)?.map(({ id }) => id));
  const isInSet = set && (listed ?? set).every((id) => set.includes(id));
  const offered = isInSet ? new Map<string, string[]>() : await listScenarios(context, build);
  const hasTag = (id: string, tag: string) => offered.get(id)?.includes(tag) ?? false;

  const batch = set ?? [...offered.keys()].filter((id) => hasTag(id, protocol));
  const version = build.takesVersion ? ['--spec-version', protocol] : [];
  const args = set ? ['--requirements', protocol] : ['--suite', 'all', ...version];
  const scenarios = listed ?? batch;
  const others = scenarios.filter((id) => !batch.includes(id));
  const launches = [
    { args, scenarios: scenarios.filter((id) => batch.includes(id)) },
    ...others.filter((id) => hasTag(id, 'extension')).map((id) => launchAlone(id, protocol, build)),
  ];
  const whyNot = (id: string): RecordedReason =>
    offered.has(id)
      ? { code: 'not-applicable', detail: `The scenario is not for version ${protocol}.` }
      : { code: 'no-suite', detail: 'This build of the suite has no such scenario.' };
  return {
    scenarios,
    launches: launches.filter((launch) => launch.scenarios.length > 0),
    unrunnable: new Map(others.filter((id) => !hasTag(id, 'extension')).map((id) => [id, whyNot(id)])),
  };
}
