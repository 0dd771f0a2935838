import { fits } from '../../../util/pattern.ts';
import { absentName, type Profile } from './listing.ts';
import { textAt, withParams, type Message } from './messages.ts';

/** What happens to a request in place of being sent on unchanged. */
export interface Interception {
  /** Sent back without asking the server. */
  reply?: object;
  /** Sent on in place of the suite's own body, with a name in `Mcp-Name` replaced to match. */
  substitute?: { body: object; renamed?: { from: string; to: string } };
}

export type ToolGuard = (message: Message) => Interception;

/** Keeps the suite from running a server's real tools. */
export function toolGuard({ tools }: Profile, fixtures: Set<string>, allowed: string[] = []): ToolGuard {
  return (message) => {
    const name = textAt(message, 'params', 'name');
    if (message.method !== 'tools/call' || name === undefined) return {};
    if (fixtures.has(name) || allowed.some((pattern) => fits(pattern, name))) return {};
    if (tools && !tools.includes(name)) {
      // A tool may exist without being listed. Under another name, the suite still gets the server's own refusal.
      const body = withParams(message, { name: absentName });
      return { substitute: { body, renamed: { from: name, to: absentName } } };
    }
    const error = {
      code: -32603,
      message: `Verdicts held back the call to ${name}, which may be a real tool.`,
    };
    return { reply: { jsonrpc: '2.0', id: message.id, error } };
  };
}
