import { clip } from '../../reading/files.ts';
import type { Traffic } from '../observations.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import type { Endpoint } from '../connection/endpoint.ts';
import { absence, type Patience } from '../connection/handshake.ts';
import {
  isResponse,
  isStateless,
  parseMessage,
  textAt,
  withParams,
  type Message,
} from '../connection/messages.ts';
import type { Profile } from '../connection/listing.ts';
import { startProxy, type Handling, type Inspect } from './proxy.ts';
import type { ToolGuard } from '../connection/tool-guard.ts';
import { answerIn, noteworthy, requestOf } from './traffic.ts';

export interface WitnessOptions {
  endpoint: Endpoint;
  isRemote: boolean;
  profile: Profile;
  guard: ToolGuard;
  patience: Patience;
  scenarioLimit: number;
  /** Called when the server is found to be gone. It may put the reason better. */
  onLost(reason: RecordedReason): Promise<RecordedReason>;
}

export interface Witness {
  url: URL;
  /** Ends the scenario in progress, once any doubt about the server is settled, and returns what was seen in each. */
  settle(): Promise<Record<string, Traffic>>;
  begin(scenario: string): void;
  close(): void;
}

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
  const { endpoint, profile, patience, scenarioLimit } = options;
  const seen: Record<string, Traffic> = {};
  const unanswered = new Set<() => void>();
  let current: Traffic = { requests: [] };
  let inquiry: Promise<void> | undefined;

  function doubt(traffic: Traffic, session?: string) {
    if (traffic !== current) return;
    inquiry ??= (async () => {
      const reason = await absence(endpoint, patience, session);
      if (reason && !patience.signal.aborted) traffic.lost = await options.onLost(reason);
      inquiry = undefined;
    })();
  }

  const inspect: Inspect = ({ headers }, body, cutOff) => {
    const message = parseMessage(body.toString()) ?? {};
    const { method } = message;
    if (typeof method !== 'string') return {};
    const traffic = current;
    const request = requestOf(method, message, profile);
    traffic.requests.push(request);
    const guarded = options.guard(message);
    if (guarded.reply) {
      request.answer = 'held';
      return guarded;
    }

    const session = headers['mcp-session-id']?.toString();
    const start = performance.now();
    const waited = () => performance.now() - start;
    let hasBegun = false;
    // A new session may have to start a process.
    const doubtAfter = method === 'initialize' ? patience.limit / 2 : suspectAfter;
    const timers = [
      setTimeout(doubt, doubtAfter, traffic, session),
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
      if (!isListening && waited() > Math.min(suspectAfter, scenarioLimit / 2)) request.answer = 'overdue';
    }
    function giveUp() {
      abandon();
      cutOff();
    }
    unanswered.add(giveUp);

    return {
      ...guarded,
      ...askingFor(endpoint.protocol, message),
      onStatus(status) {
        hasBegun = true;
        if (waited() > lateAfter) request.late = true;
        if (status >= 400) request.status = status;
        if (suspectStatuses.includes(status)) doubt(traffic, session);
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
      onClose(how) {
        if (how === 'abandoned') abandon();
        else if (stopWaiting() && how === 'broken') doubt(traffic, session);
      },
    };
  };

  const proxy = await startProxy(endpoint, options.isRemote, inspect);
  return {
    url: proxy.url,
    async settle() {
      for (const giveUp of unanswered) giveUp();
      await inquiry;
      current.requests = noteworthy(current.requests);
      current = { requests: [] };
      return seen;
    },
    begin(scenario) {
      current = seen[scenario] = { requests: [] };
    },
    close() {
      for (const giveUp of unanswered) giveUp();
      proxy.close();
    },
  };
}
