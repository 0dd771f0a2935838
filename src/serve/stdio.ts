import { createInterface } from 'node:readline';
import {
  isJSONRPCRequest,
  isJSONRPCResponse,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { valueAt } from '../util/value-at.ts';
import { createMcpServer } from './mcp.ts';
import type { Source } from './source.ts';

/** The protocol versions in which every request states its version. */
const supported = ['2026-07-28'];

const write = (reply: unknown) => void process.stdout.write(`${JSON.stringify(reply)}\n`);

function refusal(message: unknown, code: ProtocolErrorCode, text: string, data?: object) {
  const id = valueAt(message, ['id']);
  return {
    jsonrpc: '2.0',
    id: typeof id === 'string' || Number.isInteger(id) ? id : null,
    error: { code, message: text, data },
  };
}

/**
 * The SDK's own transport drops bad input in silence, where JSON-RPC asks for an error, and takes no batch, which
 * 2025-03-26 requires. It also drops the answers that are still owed when the input ends, as after `echo … |`.
 */
function lineTransport(): Transport {
  /** For each request of a batch, the function that receives its response. */
  const waiting = new Map<unknown, (response: unknown) => void>();

  function receiveBatch(messages: unknown[]): void {
    const replies = messages.flatMap((message) => {
      const reply = isJSONRPCRequest(message)
        ? new Promise((resolve) => waiting.set(message.id, resolve))
        : [];
      return receive(message) ?? reply;
    });
    if (replies.length > 0) void Promise.all(replies).then(write);
  }

  /** Passes a message on, or gives the error for it. */
  function receive(message: unknown): object | undefined {
    if (!isSpecType.JSONRPCMessage(message))
      return refusal(message, ProtocolErrorCode.InvalidRequest, 'Invalid Request');
    // The SDK checks the version of the first request only.
    const requested = valueAt(message, ['params', '_meta', PROTOCOL_VERSION_META_KEY]);
    if (isJSONRPCRequest(message) && typeof requested === 'string' && !supported.includes(requested))
      return refusal(message, ProtocolErrorCode.UnsupportedProtocolVersion, 'Unsupported protocol version', {
        supported,
        requested,
      });
    transport.onmessage?.(message as JSONRPCMessage);
    return undefined;
  }

  function receiveLine(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      return line.trim() ? write(refusal(undefined, ProtocolErrorCode.ParseError, 'Parse error')) : undefined;
    }
    if (Array.isArray(value) && value.length > 0) return receiveBatch(value);
    const error = receive(value);
    if (error) write(error);
  }

  const transport: Transport = {
    start: async () => void createInterface({ input: process.stdin }).on('line', receiveLine),
    async send(message) {
      const id = isJSONRPCResponse(message) ? message.id : undefined;
      (waiting.get(id) ?? write)(message);
      waiting.delete(id);
    },
    close: async () => transport.onclose?.(),
  };
  return transport;
}

/** Serves MCP on standard input and output, until the input ends. */
export function serveOverStdio({ context }: Source): void {
  serveStdio(() => createMcpServer(context), { transport: lineTransport() });
}
