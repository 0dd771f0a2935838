import type { Interface, Item, ItemKind, ItemTest } from '../../../model/interface.ts';
import type { Target } from '../../../model/target.ts';
import { isObject, listOf, type Keywords } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { textAt } from './messages.ts';
import { hasCredentials, type ConnectionSettings } from './settings.ts';

/** A server's answers, as it gave them. A list is absent when it could not be read to its end. */
export interface Answers {
  /** The result of `initialize` or `server/discover`. */
  opening: unknown;
  protocol: string;
  lists: Partial<Record<Exclude<ItemKind, 'capability'>, unknown[]>>;
}

const capabilityOf = {
  tool: 'tools',
  prompt: 'prompts',
  template: 'resources',
  resource: 'resources',
} as const;

/** Each declared capability, and each of its parts, as a dotted name. */
export function capabilitiesIn(opening: unknown): string[] {
  const keysOf = (value: unknown) =>
    Object.entries(isObject(value) ? value : {}).flatMap(([key, part]) => (part ? key : []));
  const declared = valueAt(opening, ['capabilities']);
  return keysOf(declared)
    .filter((name) => name !== 'experimental')
    .flatMap((name) => [name, ...keysOf(valueAt(declared, [name])).map((part) => `${name}.${part}`)])
    .sort();
}

export const serverInfoIn = (opening: unknown): unknown =>
  valueAt(opening, ['_meta', 'io.modelcontextprotocol/serverInfo']) ?? valueAt(opening, ['serverInfo']);

const objectAt = (value: unknown, key: string): Keywords => {
  const found = valueAt(value, [key]);
  return isObject(found) ? found : {};
};

function wordsOf(entry: unknown, nameKey = 'name') {
  const [name = '', title, description] = [nameKey, 'title', 'description'].map((key) => textAt(entry, key));
  return { name, title, description };
}

/** Prompts and templates name their arguments. As a schema, these are shown and compared like a tool's. */
function schemaOf(parameters: { name: string; description?: string; required: boolean }[]) {
  const properties = parameters.map(({ name, description }) => [
    name,
    { type: 'string', ...(description && { description }) },
  ]);
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function toolOf(entry: unknown) {
  const { title, ...hints } = objectAt(entry, 'annotations');
  const words = wordsOf(entry);
  // The specification's defaults promise nothing, and a tool that only reads can neither destroy nor pile up effects.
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

/** What to store of a server's interface. Nothing, where it may be private and the user has not asked for it. */
export function interfaceOf(
  target: Target & ConnectionSettings,
  { opening, protocol, lists }: Answers,
  testsOf: (kind: ItemKind, name: string) => ItemTest[],
): Interface | undefined {
  if (!(target.interface ?? !hasCredentials(target))) return undefined;
  const capabilities = capabilitiesIn(opening);
  const kinds = (['tool', 'prompt', 'template', 'resource'] as const).filter((kind) =>
    capabilities.includes(capabilityOf[kind]),
  );
  const listed = kinds
    .filter((kind) => kind !== 'resource' || target.listResources)
    .flatMap((kind) => (lists[kind] ?? []).map((entry) => ({ kind, ...readers[kind](entry) }) as Item));
  const items = [...capabilities.map((name): Item => ({ kind: 'capability', name })), ...listed];
  const info = serverInfoIn(opening);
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
