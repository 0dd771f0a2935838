/** MCP's protocol versions, oldest first. They are dates, so they compare as text. */
export const versions = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'] as const;

export type Version = (typeof versions)[number];

export const lastWithHandshake = '2025-11-25';
export const firstStateless = '2026-07-28';

export function isVersion(text: unknown): text is Version {
  return versions.includes(text as Version);
}

/** Whether a version has no `initialize`, and sends the client's details in each request's `_meta`. */
export function isStateless(version: string): boolean {
  return version >= firstStateless;
}
