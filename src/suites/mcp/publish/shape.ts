import { clip } from '../../reading/files.ts';

type Path = (string | number)[];

const maxItems = 3;
const maxKeys = 20;
const maxDepth = 8;

// The protocol's own words, which say what kind of thing a message holds.
const vocabulary = /^(?:jsonrpc|id|method|type|role|mimeType|isError|resultType|level|code|protocolVersion)$/;
// Below these keys everything is the server's own data, whatever it is called.
const freeForm = /^(?:structuredContent|_meta|data|arguments)$/;

export const shortened = (text: string) => (text.length > 300 ? clip(text, 300) : text);

function typeOf(value: unknown): unknown {
  if (value === null || value === '') return value;
  return typeof value === 'string' ? `(string of ${value.length})` : `(${typeof value})`;
}

/**
 * A message with long lists and texts cut, but never the parts on `path`. Without `keepsValues`, each value is replaced
 * by its type, except for the protocol's own words, an error's message, and the value at `path`.
 */
export function abridged(
  message: unknown,
  { path, keepsValues }: { path?: Path; keepsValues?: boolean },
): unknown {
  function walk(value: unknown, at: Path): unknown {
    const leadsToFault = (steps: Path) =>
      steps.every((step, index) => String(step) === String(path?.[index]));
    const isOnPath = path !== undefined && leadsToFault(at);
    const isData = at.some((step) => freeForm.test(String(step)));
    if (typeof value !== 'object' || value === null) {
      const isProtocol = !isData && (vocabulary.test(String(at.at(-1))) || at.join() === 'error,message');
      if (!keepsValues && !isProtocol && !isOnPath) return typeOf(value);
      return typeof value === 'string' ? shortened(value) : value;
    }
    if (at.length >= maxDepth && !isOnPath) return Array.isArray(value) ? '(array)' : '(object)';

    const entries = Object.entries(value);
    const isList = Array.isArray(value);
    // Of a list that holds the fault, only the faulty item is shown.
    const limit = !isList ? maxKeys : isOnPath && at.length < path.length ? 0 : maxItems;
    const kept = entries.filter(([key], index) => index < limit || (isOnPath && leadsToFault([...at, key])));
    const more = entries.length - kept.length;
    if (isList) {
      const before = Number(kept[0]?.[0] ?? 0);
      const items = kept.map(([key, item]) => walk(item, [...at, key]));
      return [
        ...(before > 0 ? [`(${before} more)`] : []),
        ...items,
        ...(more > before ? [`(${more - before} more)`] : []),
      ];
    }
    const fields = kept.map(([key, item], index) => {
      // A key such as a mail address or a file name is data itself.
      const isName = keepsValues || /^(?:[A-Za-z_$][\w$-]{0,40}|io\.modelcontextprotocol\/\w+)$/.test(key);
      return [isName ? key : `(key ${index + 1})`, walk(item, [...at, key])];
    });
    return Object.fromEntries(more > 0 ? [...fields, ['…', `(${more} more)`]] : fields);
  }
  return walk(message, []);
}
