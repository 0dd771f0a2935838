import { fits } from '../../../util/pattern.ts';
import { textAt, withParams, type Message } from './messages.ts';

/** How a request is handled, if it is not sent on unchanged. */
export interface Interception {
  /** Sent back without asking the server. */
  reply?: object;
  /** Sent on in place of the suite's own body, with a name in `Mcp-Name` replaced to match. */
  substitute?: { body: object; renamed?: { from: string; to: string } };
}

export type ToolGuard = (message: Message) => Interception;

/** A tool or prompt that no server has. */
export const absentFixture = 'test_absent_fixture';

/** Keeps the suite from running a server's real tools. `tools` is absent if its listing could not be read. */
export function toolGuard(
  tools: string[] | undefined,
  fixtures: Set<string>,
  allowed: string[] = [],
): ToolGuard {
  return (message) => {
    const name = textAt(message, 'params', 'name');
    if (message.method !== 'tools/call' || name === undefined) return {};
    if (fixtures.has(name) || allowed.some((pattern) => fits(pattern, name))) return {};
    if (tools && !tools.includes(name)) {
      // The tool may exist without being listed. Renaming the call is safe, and still gets the server's own refusal.
      const body = withParams(message, { name: absentFixture });
      return { substitute: { body, renamed: { from: name, to: absentFixture } } };
    }
    const error = {
      code: -32603,
      message: `Verdicts held back the call to ${name}, which may be a real tool.`,
    };
    return { reply: { jsonrpc: '2.0', id: message.id, error } };
  };
}
