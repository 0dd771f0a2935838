// Loaded into the suite's process. It confines the suite to loopback, and hands Verdicts the two things that
// the suite has no option for: whether a scenario starts, and the running of a client.
import childProcess, { type SpawnOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { promises as fs } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { json } from 'node:stream/consumers';
import { confineConnecting, confineListening, holdLateRequests } from './confine.ts';
import type { PreloadSettings, Question } from './suite-process.ts';

const settings = JSON.parse(process.env.VERDICTS_PRELOAD ?? '') as PreloadSettings;
const visitedPorts = new Set<number | undefined>();

confineListening((port) => visitedPorts.add(port));
confineConnecting(settings);
// A server's scenarios run in turn, and a client's all at once.
const nextTurn = process.argv[2] === 'server' ? holdLateRequests() : undefined;

async function ask(question: Question): Promise<unknown> {
  const outgoing = request(settings.control, { method: 'POST', agent: false }).end(JSON.stringify(question));
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  return json(response);
}

// Each scenario begins by making its folder. If that throws, the suite goes on to the next.
const { mkdir } = fs;
fs.mkdir = (async (path, options) => {
  const folder = String(path);
  if (folder.startsWith(settings.output)) {
    nextTurn?.();
    if (!(await ask({ kind: 'begin', folder }))) throw new Error('The scenario is left out of this run.');
  }
  return mkdir(path, options);
}) as typeof mkdir;

async function runClient(scenario: string, url: string, env: NodeJS.ProcessEnv) {
  const variables = Object.entries(env).filter(([name]) => name.startsWith('MCP_CONFORMANCE_'));
  await ask({
    kind: 'client',
    scenario,
    url,
    variables: Object.fromEntries(variables) as Record<string, string>,
  });
  await ask({ kind: 'visit', scenario, connected: visitedPorts.has(Number(new URL(url).port)) });
}

const { spawn } = childProcess;
childProcess.spawn = ((command: string, args: string[], options?: SpawnOptions) => {
  const env = options?.env;
  if (!env?.MCP_CONFORMANCE_SCENARIO) return spawn(command, args, options ?? {});
  const standIn = Object.assign(new EventEmitter(), { kill: () => false });
  void runClient(env.MCP_CONFORMANCE_SCENARIO, args.at(-1) ?? '', env).then(() => standIn.emit('close', 0));
  return standIn;
}) as typeof spawn;

syncBuiltinESMExports();
