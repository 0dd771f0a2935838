import type { RecordedReason } from '../../../model/verdict.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import type { Endpoint } from '../connection/endpoint.ts';
import type { RawExchange } from '../connection/exchange.ts';
import { whyGone, type TimeLimit } from '../connection/handshake.ts';
import { listsResource, type Profile } from '../connection/listing.ts';
import {
  isResponse,
  isStateless,
  parseMessage,
  textAt,
  withParams,
  type Message,
} from '../connection/messages.ts';
import type { ToolGuard } from '../connection/tool-guard.ts';
import type { SeenRequest, Traffic } from '../observations.ts';
import { startProxy, type Handling, type Inspect } from './proxy.ts';

/** What a request asks for, and whether the server lists it. */
function requestOf(method: string, message: Message, profile: Profile): SeenRequest {
  const request: SeenRequest = { method, answer: 'none' };
  const uri = textAt(message, 'params', 'uri');
  // Any other address is one of the server's own, and may be private.
  if (uri?.startsWith('test://')) return { ...request, name: uri, listed: listsResource(profile, uri) };
  const name = textAt(message, 'params', 'name') ?? textAt(message, 'params', 'ref', 'name');
  if (name === undefined) return request;
  const listing = method === 'tools/call' ? profile.tools : profile.prompts;
  // A server that declares no prompts has none to complete.
  const hasNone = method === 'completion/complete' && !profile.capabilities.includes('prompts');
  return { ...request, name: clip(name, 200), listed: hasNone ? false : listing?.includes(name) };
}

function answerIn(response: Message): SeenRequest['answer'] {
  if (response.error) return 'error';
  return valueAt(response, ['result', 'isError']) === true ? 'tool-error' : 'result';
}

/** The distinct requests, less the handshakes that succeeded. */
function noteworthy(requests: SeenRequest[]): SeenRequest[] {
  const kept = requests.filter(
    ({ method, answer, status }) =>
      !/^(?:notifications\/)?initialized?$/.test(method) ||
      status ||
      answer === 'overdue' ||
      answer === 'error',
  );
  return [...new Map(kept.map((request) => [JSON.stringify(request), { ...request }])).values()];
}

export interface WitnessOptions {
  endpoint: Endpoint;
  isRemote: boolean;
  profile: Profile;
  guard: ToolGuard;
  timeLimit: TimeLimit;
  scenarioLimit: number;
  /** Called when the server is found to be gone. It may add how the process ended. */
  onLost(reason: RecordedReason): Promise<RecordedReason>;
}

/** One exchange between suite and server. */
export interface Witnessed {
  exchange: RawExchange;
  /** When the suite sent it, in milliseconds since 1970. */
  time: number;
  /** Absent when it holds no method. */
  request?: SeenRequest;
  /** The server took it, and dropped the connection without answering. */
  wasDropped?: true;
}

export interface Witness {
  url: URL;
  /** The exchanges of each scenario's latest attempt. */
  logs: Map<string, Witnessed[]>;
  /** Ends the scenario in progress, once it is known whether the server is alive, and returns what was seen in each. */
  settle(): Promise<Record<string, Traffic>>;
  begin(scenario: string): void;
  close(): void;
}

const maxLogged = 200;
const lateAfter = 500;
const suspectAfter = 2000;
const suspectStatuses = [401, 502, 503, 504];

/** The suite asks for 2025-11-25 even when an older version is under test, and most servers would agree. */
function askingFor(protocol: string, message: Message): Pick<Handling, 'substitute'> {
  const asked = message.method === 'initialize' ? textAt(message, 'params', 'protocolVersion') : undefined;
  if (!asked || asked <= protocol) return {};
  return { substitute: { body: withParams(message, { protocolVersion: protocol }) } };
}

/** Stands between suite and server. The suite runs a server's scenarios in turn, so each request has its scenario. */
export async function startWitness(options: WitnessOptions): Promise<Witness> {
  const { endpoint, profile, timeLimit, scenarioLimit } = options;
  const seen: Record<string, Traffic> = {};
  const unanswered = new Set<() => void>();
  const logs = new Map<string, Witnessed[]>();
  /** The requests whose streams were closed before their answers, by the id of the last event. */
  const resumable = new Map<string, Handling>();
  let log: Witnessed[] = [];
  let current: Traffic = { requests: [] };
  let aliveCheck: Promise<void> | undefined;

  function checkAlive(traffic: Traffic, session?: string) {
    if (traffic !== current) return;
    aliveCheck ??= (async () => {
      const reason = await whyGone(endpoint, timeLimit, session);
      if (reason && !timeLimit.signal.aborted) traffic.lost = await options.onLost(reason);
      aliveCheck = undefined;
    })();
  }

  const inspect: Inspect = ({ headers }, exchange, cutOff) => {
    const resumed = resumable.get(String(headers['last-event-id']));
    if (resumed) return resumed;
    const witnessed: Witnessed = { exchange, time: Date.now() };
    if (log.length < maxLogged) log.push(witnessed);
    const message = parseMessage(exchange.request ?? '') ?? {};
    const { method } = message;
    if (typeof method !== 'string') return {};
    const traffic = current;
    const request = requestOf(method, message, profile);
    traffic.requests.push(request);
    witnessed.request = request;
    const guarded = options.guard(message);
    if (guarded.reply) {
      request.answer = 'held';
      exchange.ending = 'Verdicts held this call back, so the server never got it.';
      exchange.repeat = 'never';
      return guarded;
    }

    const session = headers['mcp-session-id']?.toString();
    const start = performance.now();
    const waited = () => performance.now() - start;
    let hasBegun = false;
    // A new session may have to start a process.
    const checkAfter = method === 'initialize' ? timeLimit.limit / 2 : suspectAfter;
    const timers = [
      setTimeout(checkAlive, checkAfter, traffic, session),
      setTimeout(giveUp, scenarioLimit + 1000),
    ];
    function stopWaiting() {
      timers.forEach(clearTimeout);
      return unanswered.delete(giveUp);
    }
    function abandon() {
      if (!stopWaiting()) return;
      if (!hasBegun) request.late = true;
      const isListening = method === 'subscriptions/listen';
      if (!isListening && message.id !== undefined)
        exchange.ending = 'No answer had come when the suite stopped waiting.';
      if (!isListening && waited() > Math.min(suspectAfter, scenarioLimit / 2)) request.answer = 'overdue';
    }
    function giveUp() {
      abandon();
      cutOff();
    }
    unanswered.add(giveUp);

    const watching: Handling = {
      onStatus(status) {
        hasBegun = true;
        if (waited() > lateAfter) request.late = true;
        if (status >= 400) request.status = status;
        if (suspectStatuses.includes(status)) checkAlive(traffic, session);
      },
      onMessage(response) {
        if (!isResponse(response) || !stopWaiting()) return;
        request.answer = answerIn(response);
        const version = method === 'initialize' ? textAt(response, 'result', 'protocolVersion') : undefined;
        // A stateless version has no handshake, and the suite sends one to see it refused.
        if (version && version !== endpoint.protocol && !isStateless(endpoint.protocol)) {
          traffic.negotiated = clip(version, 200);
        }
      },
      onClose(how, lastEventId) {
        if (how === 'abandoned') return abandon();
        if (!stopWaiting()) return;
        if (how === 'ended') {
          if (lastEventId) resumable.set(lastEventId, resuming);
          return;
        }
        if (how === 'broken') witnessed.wasDropped = true;
        exchange.ending = `The connection was ${how === 'broken' ? 'closed with no answer' : 'refused'}.`;
        checkAlive(traffic, session);
      },
    };
    const resuming: Handling = {
      continues: exchange,
      onMessage: (response) => void (isResponse(response) && (request.answer = answerIn(response))),
    };
    return { ...guarded, ...askingFor(endpoint.protocol, message), ...watching };
  };

  const proxy = await startProxy(endpoint, options.isRemote, inspect);
  return {
    url: proxy.url,
    logs,
    async settle() {
      for (const giveUp of unanswered) giveUp();
      await aliveCheck;
      current.requests = noteworthy(current.requests);
      current = { requests: [] };
      log = [];
      resumable.clear();
      return seen;
    },
    begin(scenario) {
      current = seen[scenario] = { requests: [] };
      logs.set(scenario, (log = []));
    },
    close() {
      for (const giveUp of unanswered) giveUp();
      proxy.close();
    },
  };
}
