import type { RecordedReason } from '../../../model/verdict.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import type { LocalServer } from '../connection/listen.ts';
import { isResponse, parseMessage, textAt, withParams, type Message } from '../connection/messages.ts';
import { listsResource, suspectStatuses, whyGone, type Client, type Profile } from '../connection/profile.ts';
import type { ToolGuard } from '../connection/tool-guard.ts';
import { isStateless } from '../connection/versions.ts';
import type { SeenRequest, Traffic } from '../observations.ts';
import type { RawExchange } from '../publish/exchanges.ts';
import { serveProxy, type Handling, type Inspect } from './proxy.ts';

/** What a request asks for, and whether the server lists it. */
function requestOf(method: string, message: Message, profile: Profile): SeenRequest {
  const request: SeenRequest = { method, answer: 'none' };
  const uri = textAt(message, 'params', 'uri');
  // Any other address is one of the server's own, and may be private.
  if (uri?.startsWith('test://')) return { ...request, name: uri, listed: listsResource(profile, uri) };
  const name = textAt(message, 'params', 'name') ?? textAt(message, 'params', 'ref', 'name');
  if (name === undefined) return request;
  const listing = method === 'tools/call' ? profile.names.tool : profile.names.prompt;
  // A server that declares no prompts has none to complete.
  const hasNone = method === 'completion/complete' && !profile.capabilities.includes('prompts');
  return { ...request, name: clip(name, 200), listed: hasNone ? false : listing?.includes(name) };
}

function answerIn(response: Message): SeenRequest['answer'] {
  if (response.error) return 'error';
  return valueAt(response, ['result', 'isError']) === true ? 'tool-error' : 'result';
}

/** The distinct requests, without the handshakes that succeeded. */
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

interface WitnessOptions {
  /** Where the suite sends its requests. */
  local: LocalServer;
  client: Client;
  isRemote: boolean;
  profile: Profile;
  guard: ToolGuard;
  scenarioLimit: number;
  /** Called when the server is found to be gone. Gives the reason to record, which may add how its process ended. */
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

interface Witness {
  /** The exchanges of each scenario's latest attempt. */
  logs: Map<string, Witnessed[]>;
  /** Waits for any check on whether the server is alive, ends the scenario, and gives what was seen in each so far. */
  endScenario(): Promise<Record<string, Traffic>>;
  begin(scenario: string): void;
  close(): void;
}

const maxLogged = 200;
/** After these many milliseconds with no answer, a request is marked `late`, and the server is asked if it is alive. */
const lateAfter = 500;
const suspectAfter = 2000;

/** Makes `initialize` ask for the target's version. The suite asks for 2025-11-25 even when testing an older one. */
function askingFor(protocol: string, message: Message): Pick<Handling, 'substitute'> {
  const asked = message.method === 'initialize' ? textAt(message, 'params', 'protocolVersion') : undefined;
  if (!asked || asked <= protocol) return {};
  return { substitute: { body: withParams(message, { protocolVersion: protocol }) } };
}

/** Watches the traffic between suite and server. Scenarios run in turn, so each request belongs to the current one. */
export function startWitness(options: WitnessOptions): Witness {
  const { client, profile, scenarioLimit } = options;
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
      const gone = await whyGone(client, session);
      if (gone && !client.signal.aborted) traffic.lost = await options.onLost(gone.reason);
      aliveCheck = undefined;
    })();
  }

  const inspect: Inspect = ({ headers }, exchange, cutOff) => {
    const resumed = resumable.get(String(headers['last-event-id']));
    if (resumed) return resumed;
    const witnessed: Witnessed = { exchange, time: Date.now() };
    if (log.length < maxLogged) log.push(witnessed);
    const message = parseMessage(exchange.request) ?? {};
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
      exchange.isUnrepeatable = true;
      return guarded;
    }

    const session = headers['mcp-session-id']?.toString();
    const start = performance.now();
    const waited = () => performance.now() - start;
    let hasBegun = false;
    // A new session may have to start a process.
    const checkAfter = method === 'initialize' ? client.limit / 2 : suspectAfter;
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
        if (version && version !== client.version && !isStateless(client.version)) {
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
    return { ...guarded, ...askingFor(client.version, message), ...watching };
  };

  serveProxy(options.local, client.endpoint, options.isRemote, inspect);
  return {
    logs,
    async endScenario() {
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
    },
  };
}
