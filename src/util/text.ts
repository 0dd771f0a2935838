import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** Text as editors and shells save it: UTF-8, or UTF-16 with a byte-order mark. Line endings become LF. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', options).decode(bytes).replace(/\r\n?/g, '\n');
}
