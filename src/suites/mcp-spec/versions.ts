import { protocolVersions } from '../mcp/connection/messages.ts';

/** Versions sort as text. */
export type Version = '2024-11-05' | '2025-03-26' | '2025-06-18' | '2025-11-25' | '2026-07-28';

export const versions = protocolVersions as Version[];

/** `http` is Streamable HTTP, and `sse` the older HTTP+SSE. */
export const transportNames = { stdio: 'stdio', http: 'Streamable HTTP', sse: 'HTTP+SSE' } as const;

export type Transport = keyof typeof transportNames;

export const lastWithHandshake = '2025-11-25';

export function isVersion(text: unknown): text is Version {
  return versions.includes(text as Version);
}
