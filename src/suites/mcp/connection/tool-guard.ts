import { schemaTool } from '../server-rules.ts';
import { fits } from '../../../util/pattern.ts';
import type { Build } from '../official/install.ts';
import { textAt, withParams, type Message } from './messages.ts';
import { absentName, type Profile } from './probe.ts';
import type { Exchange } from '../official/proxy.ts';

/** The fixture names that this build of the suite knows. A product's own `test_connection` is not one. */
export function fixtureNames({ source }: Build): Set<string> {
  return new Set([schemaTool, ...(source.match(/\btest_[a-z0-9_]+/g) ?? [])]);
}

export type ToolGuard = (message: Message) => Pick<Exchange, 'reply' | 'substitute'>;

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
