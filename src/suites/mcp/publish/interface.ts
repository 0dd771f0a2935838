import type { Interface, Item, ItemKind, ItemTest } from '../../../model/interface.ts';
import type { Provenance } from '../../../model/run.ts';
import type { Target } from '../../../model/target.ts';
import { isObject, listOf } from '../../../util/json-schema.ts';
import { oneLine } from '../../../util/printable.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import { distinctItems, listKinds, type Listing, type ListKind } from '../connection/listing.ts';
import { capabilitiesIn, metaKey, textAt } from '../connection/messages.ts';
import { hasCredentials, type ConnectionSettings } from '../connection/settings.ts';

/** What a server said that it offers. */
export interface Offer {
  /** The result of `initialize` or `server/discover`. */
  handshakeResult: unknown;
  protocol: string;
  /** The entries of each list that could be read to its end. */
  lists: Partial<Record<ListKind, unknown[]>>;
}

export function offerOf(protocol: string, read: { handshakeResult: unknown; listings: Listing[] }): Offer {
  const whole = read.listings.filter(({ fault }) => !fault);
  const lists = whole.map((listing) => [listing.kind, distinctItems(listing).map(({ value }) => value)]);
  return { handshakeResult: read.handshakeResult, protocol, lists: Object.fromEntries(lists) };
}

const serverInfoIn = (handshakeResult: unknown) =>
  valueAt(handshakeResult, ['_meta', metaKey('serverInfo')]) ?? valueAt(handshakeResult, ['serverInfo']);

/** The name and version that the server gives itself. */
export function subjectIn(handshakeResult: unknown): Provenance['subject'] {
  const info = serverInfoIn(handshakeResult);
  const [name, version] = ['name', 'version'].map((key) => clip(oneLine(textAt(info, key) ?? ''), 200));
  return info ? { name, version } : undefined;
}

function wordsOf(entry: unknown, nameKey = 'name') {
  const [name = '', title, description] = [nameKey, 'title', 'description'].map((key) => textAt(entry, key));
  return { name, title, description };
}

/** A prompt's arguments as a JSON Schema, so that they are shown and compared like a tool's. */
function schemaOf(parameters: { name: string; description?: string; required: boolean }[]) {
  const properties = parameters.map(({ name, description }) => [
    name,
    { type: 'string', ...(description && { description }) },
  ]);
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function toolOf(entry: unknown) {
  const annotations = valueAt(entry, ['annotations']);
  const { title, ...hints } = isObject(annotations) ? annotations : {};
  const words = wordsOf(entry);
  // An absent hint guarantees nothing. A read-only tool is also idempotent and not destructive.
  const isReadOnly = hints.readOnlyHint === true;
  return {
    ...words,
    title: words.title ?? (typeof title === 'string' ? title : undefined),
    input: valueAt(entry, ['inputSchema']),
    output: valueAt(entry, ['outputSchema']),
    annotations: hints,
    guarantees: {
      readOnlyHint: isReadOnly,
      destructiveHint: isReadOnly || hints.destructiveHint === false,
      idempotentHint: isReadOnly || hints.idempotentHint === true,
      openWorldHint: hints.openWorldHint === false,
    },
  };
}

function promptOf(entry: unknown) {
  const parameters = listOf(valueAt(entry, ['arguments'])).map((argument) => ({
    ...wordsOf(argument),
    required: valueAt(argument, ['required']) === true,
  }));
  return { ...wordsOf(entry), input: schemaOf(parameters) };
}

const readers = {
  tool: toolOf,
  prompt: promptOf,
  template: (entry: unknown) => wordsOf(entry, 'uriTemplate'),
  resource: (entry: unknown) => ({ name: textAt(entry, 'uri') ?? '' }),
};

/** What to store of a server's interface: nothing if it may be private, unless the user asks for it. */
export function interfaceOf(
  target: Target & ConnectionSettings,
  { handshakeResult, protocol, lists }: Offer,
  testsOf: (kind: ItemKind, name: string) => ItemTest[],
): Interface | undefined {
  if (!(target.interface ?? !hasCredentials(target))) return undefined;
  const capabilities = capabilitiesIn(handshakeResult);
  const kinds = (['tool', 'prompt', 'template', 'resource'] as const).filter((kind) =>
    capabilities.includes(listKinds[kind].capability),
  );
  const listed = kinds
    .filter((kind) => kind !== 'resource' || target.listResources)
    .flatMap((kind) => (lists[kind] ?? []).map((entry) => ({ kind, ...readers[kind](entry) }) as Item));
  const items = [...capabilities.map((name): Item => ({ kind: 'capability', name })), ...listed];
  const info = serverInfoIn(handshakeResult);
  return {
    name: textAt(info, 'name'),
    version: textAt(info, 'version'),
    description: textAt(info, 'description'),
    protocol,
    items: items.map((item) => ({ ...item, tests: testsOf(item.kind, item.name) })),
    unread: kinds.filter((kind) => !lists[kind]),
    resourceCount: lists.resource?.length,
  };
}
