import { existsSync } from 'node:fs';
import type { Provenance } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { isTimeout } from '../../../process/process.ts';
import type { Execution, Runner } from '../../../process/runner.ts';
import { workingFolder, type AbsentSubject } from '../../../process/subject.ts';
import { InputError } from '../../../util/problem.ts';
import { publishExchanges } from '../connection/exchange.ts';
import { interfaceOf, type Answers } from '../connection/interface.ts';
import { suiteOf } from '../package.ts';
import type { McpSettings, McpTarget } from '../settings.ts';
import { prepareClient } from './client.ts';
import { attachExchanges, factsOf, type Findings } from './findings.ts';
import { obtainSuite } from './install.ts';
import { nothingYet, runLaunches } from './launches.ts';
import { planRun, type Plan } from './plan.ts';
import { prepareServer } from './server.ts';
import { testsOf } from './tested-items.ts';

const timeIsUp: RecordedReason = { code: 'timed-out', detail: 'The run was stopped at its time limit.' };

/** The suite's command as readers are shown it: the witness's address is of no use to them. */
function shownCommand({ command, witness, url = '<subject>' }: McpTarget, { launches }: Plan): string {
  const subject = command
    ? ['client', '--command', JSON.stringify(command)]
    : ['server', '--url', witness ? '<witness>' : url];
  return ['conformance', ...subject, ...(launches[0]?.args ?? [])].join(' ');
}

export const runMcp: Runner<McpSettings> = async (context) => {
  const { target, project, signal } = context;
  const { protocol = '', command } = target;
  const known: Partial<Provenance> = {
    suite: suiteOf(target, project.root),
    witnessed: target.witness,
    transport: target.stdio ? 'stdio' : 'http',
  };
  let answers: Answers | undefined;
  function finish(findings: Findings, trouble?: AbsentSubject, more?: Partial<Provenance>): Execution {
    attachExchanges(context, findings);
    const provenance = { ...known, ...more, blocked: isTimeout(signal) ? timeIsUp : trouble?.blocked };
    const offered =
      answers && interfaceOf(target, answers, (kind, name) => testsOf(findings.observations, kind, name));
    return {
      facts: { ...factsOf(findings), interface: offered },
      evidence: findings.evidence,
      provenance,
      logTail: trouble?.logTail,
    };
  }
  // If the subject cut the run short, its command and exit status are recorded in place of the suite's.
  const ofSubject = ({ exit }: AbsentSubject) => ({ command: command ?? target.stdio ?? target.start, exit });

  // Checked now, since clients and stdio servers start only once the suite is running.
  if (!existsSync(workingFolder(context))) {
    throw new InputError({ message: `the \`cwd\` of "${target.id}" does not exist: ${target.cwd}` });
  }
  const build = await obtainSuite(context);
  if ('blocked' in build) return finish({ scenarios: [], evidence: [], exchanges: new Map() }, build);
  const plan = await planRun(context, build, protocol, context.scenario ? [context.scenario] : undefined);
  if (plan.launches.length === 0) {
    const detail = `This build of the suite has no such ${target.role} scenario for version ${protocol}.`;
    return finish(nothingYet(plan), { blocked: { code: 'no-suite', detail } });
  }

  const prepared = command ? prepareClient(context, command) : await prepareServer(context, build, protocol);
  if ('blocked' in prepared) {
    const exchanges = publishExchanges(context, 'start', prepared.exchanges ?? []);
    return finish(nothingYet(plan), prepared, { ...ofSubject(prepared), exchanges });
  }
  try {
    known.subject = prepared.subject;
    answers = prepared.answers;
    const { findings, exit, subjectTrouble, suiteTrouble } = await runLaunches(
      { context, build, protocol, prepared },
      plan,
    );
    if (subjectTrouble) return finish(findings, subjectTrouble, ofSubject(subjectTrouble));
    return finish(findings, suiteTrouble, { command: shownCommand(target, plan), exit });
  } finally {
    await prepared.stop();
  }
};
