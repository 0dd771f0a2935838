import { existsSync } from 'node:fs';
import type { ItemKind } from '../../../model/interface.ts';
import type { Provenance } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { isTimeout } from '../../../process/process.ts';
import type { Execution, Runner } from '../../../process/runner.ts';
import { workingFolder, type AbsentSubject } from '../../../process/subject.ts';
import { InputError } from '../../../util/problem.ts';
import { suiteOf } from '../package.ts';
import { publishExchanges } from '../publish/exchanges.ts';
import { checkInheritedSecrets } from '../publish/inherited-secrets.ts';
import { interfaceOf, subjectIn, type Offer } from '../publish/interface.ts';
import type { McpSettings, McpTarget } from '../settings.ts';
import { prepareClient } from './client.ts';
import { attachExchanges, factsOf, type Findings } from './findings.ts';
import { obtainSuite } from './install.ts';
import { nothingYet, runLaunches } from './launches.ts';
import { planRun, type Launch } from './plan.ts';
import { prepareServer, readOffer } from './server.ts';
import { startSuite, type StartedSuite, type SuiteAccess } from './suite-process.ts';
import { testsOf } from './tested-items.ts';

const timeIsUp: RecordedReason = { code: 'timed-out', detail: 'The run was stopped at its time limit.' };

/** The suite's command as it is shown to readers, to whom the witness's address is of no use. */
function shownCommand({ command, witness, url = '<subject>' }: McpTarget, launch: Launch): string {
  const subject = command
    ? ['client', '--command', JSON.stringify(command)]
    : ['server', '--url', witness ? '<witness>' : url];
  return ['conformance', ...subject, ...launch.args].join(' ');
}

export const runMcp: Runner<McpSettings> = async (context) => {
  const { target, project, signal } = context;
  const { protocol = '', command } = target;
  let offer: Offer | undefined;
  async function finish(
    findings: Findings,
    stopped?: AbsentSubject,
    more?: Partial<Provenance>,
  ): Promise<Execution> {
    const blocked = isTimeout(signal) ? timeIsUp : stopped?.blocked;
    const { publishing, notices } = await checkInheritedSecrets(context, offer, (other) =>
      readOffer(other, protocol),
    );
    attachExchanges(publishing, findings);
    const testsOfItem = (kind: ItemKind, name: string) => testsOf(findings.observations, kind, name);
    return {
      facts: { ...factsOf(findings), interface: offer && interfaceOf(publishing.target, offer, testsOfItem) },
      evidence: findings.evidence,
      provenance: {
        suite: suiteOf(target, project.root),
        witnessed: target.witness,
        transport: target.stdio ? 'stdio' : 'http',
        subject: subjectIn(offer?.handshakeResult),
        ...more,
        blocked,
        notices,
      },
      logTail: stopped?.logTail,
    };
  }
  // If the subject cut the run short, its command and exit status are recorded in place of the suite's.
  const ofSubject = ({ exit }: AbsentSubject) => ({ command: command ?? target.stdio ?? target.start, exit });

  // Checked now, since a client or a stdio server is started from a request handler, where the error would be lost.
  if (!existsSync(workingFolder(context))) {
    throw new InputError({ message: `the \`cwd\` of "${target.id}" does not exist: ${target.cwd}` });
  }
  const build = await obtainSuite(context);
  if ('blocked' in build) return finish({ scenarios: [], evidence: [], exchanges: new Map() }, build);
  const plan = await planRun(context, build, protocol, context.scenario ? [context.scenario] : undefined);
  const [firstLaunch] = plan.launches;
  if (!firstLaunch) {
    const detail = `This build of the suite has no such ${target.role} scenario for version ${protocol}.`;
    return finish(nothingYet(plan), { blocked: { code: 'no-suite', detail } });
  }

  // The suite takes longer to load than most servers take to start, so the two overlap.
  let first: StartedSuite | undefined;
  const startEarly = async (access: SuiteAccess) =>
    void (first = await startSuite(context, build, firstLaunch, access));
  try {
    const prepared = command
      ? prepareClient(context, command)
      : await prepareServer(context, build, protocol, startEarly);
    if ('blocked' in prepared) {
      const exchanges = publishExchanges(context, 'start', prepared.exchanges);
      return await finish(nothingYet(plan), prepared, { ...ofSubject(prepared), exchanges });
    }
    offer = prepared.offer;
    const run = { context, build, protocol, prepared, first };
    const { findings, exit, subjectStopped, suiteStopped } = await runLaunches(run, plan).finally(
      prepared.stop,
    );
    if (subjectStopped) return await finish(findings, subjectStopped, ofSubject(subjectStopped));
    return await finish(findings, suiteStopped, { command: shownCommand(target, firstLaunch), exit });
  } finally {
    await first?.stop();
  }
};
