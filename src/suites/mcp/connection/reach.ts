import { Agent, validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape } from 'node:querystring';
import { describeExit } from '../../../model/exit.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import type { RunningProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import { startSubject, subjectOptions, type AbsentSubject } from '../../../process/subject.ts';
import { InputError } from '../../../util/problem.ts';
import type { ServerObservations } from '../observations.ts';
import { startBridge, type Bridge } from './bridge.ts';
import type { Endpoint } from './http-request.ts';
import { exitIfEnding } from './session.ts';
import { defaultUrl, localhost, type ConnectionSettings } from './settings.ts';

/** A server that is ready for HTTP requests. One that speaks stdio is behind a bridge. */
export interface ReachedServer {
  endpoint: Endpoint;
  reach: ServerObservations['reach'];
  /** Adds to a reason what is known of the server's process. */
  explain(reason: RecordedReason): Promise<AbsentSubject>;
  /** The process that Verdicts started for an HTTP server. */
  process?: RunningProcess;
  bridge?: Bridge;
  stop(): Promise<void>;
}

/** Adds to a reason how the server's process ended, if it has. */
async function explain(reason: RecordedReason, process?: RunningProcess): Promise<AbsentSubject> {
  const exit = await exitIfEnding(process);
  const blocked: RecordedReason =
    exit && reason.code === 'subject-unreachable'
      ? { ...reason, detail: `The server ${describeExit(exit)}.` }
      : reason;
  return { blocked, exit, logTail: process?.tail() };
}

function headersOf(context: RunContext): Record<string, string> {
  const entries = Object.entries(context.target.headers ?? {}).map(([name, template]) => {
    // A secret read from a file often ends in a line feed.
    const value = context.interpolate(template).trim();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new InputError({
        message: `the header "${name}" of "${context.target.id}" holds a character that HTTP does not allow`,
        hint: 'Check its name, and the variables in its value.',
      });
    }
    return [name, value] as const;
  });
  return Object.fromEntries(entries);
}

async function reachStdio(context: RunContext, command: string, protocol: string): Promise<ReachedServer> {
  const bridge = await startBridge(subjectOptions(context, command), protocol);
  return {
    endpoint: { url: bridge.url, headers: {}, agent: new Agent({ keepAlive: true }) },
    reach: 'stdio',
    explain(reason) {
      const aside =
        bridge.strayLines.size > 0 ? ' It wrote text that is not JSON-RPC to its standard output.' : '';
      return explain({ ...reason, detail: reason.detail + aside }, bridge.likelyCause()?.process);
    },
    bridge,
    stop: bridge.stop,
  };
}

/** Starts the target's HTTP server, or attaches to one that is running. */
export async function reachHttp(context: RunContext): Promise<ReachedServer | AbsentSubject> {
  const headers = headersOf(context);
  const subject = await startSubject(context, defaultUrl);
  if ('blocked' in subject) return subject;
  const url = new URL(subject.url);
  if (!/^https?:$/.test(url.protocol)) {
    await subject.stop();
    throw new InputError({ message: `the \`url\` of "${context.target.id}" must be an http or https URL` });
  }
  if (url.username || url.password) {
    const credentials = Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
    context.addSecret(credentials);
    headers.Authorization ??= `Basic ${credentials}`;
  }
  return {
    endpoint: { url, headers },
    reach: url.protocol === 'http:' && localhost.includes(url.hostname) ? 'localhost' : 'remote',
    explain: (reason) => explain(reason, subject.process),
    process: subject.process,
    stop: subject.stop,
  };
}

/** Reaches the target's server over HTTP, through a bridge if it speaks stdio. */
export function reachServer(
  context: RunContext<ConnectionSettings>,
  protocol: string,
): Promise<ReachedServer | AbsentSubject> {
  const { stdio } = context.target;
  return stdio ? reachStdio(context, stdio, protocol) : reachHttp(context);
}
