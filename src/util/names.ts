import { createHash } from 'node:crypto';

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

const plainName = /^[a-z0-9](?:[a-z0-9@._-]{0,78}[a-z0-9])?$/;
const windowsDevice = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/;

/**
 * An id as one path segment, URL segment or anchor. A plain id stays as it is. Any other gets a digest
 * after two hyphens, so `../x`, `CON` and ids that differ only in case can neither escape nor collide.
 */
export function safeName(id: string): string {
  if (plainName.test(id) && !id.includes('--') && !windowsDevice.test(id)) return id;
  const words = id.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return `${words.slice(0, 48).replace(/^-|-$/g, '') || 'x'}--${sha256(id).slice(0, 12)}`;
}
