export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const all = <Found extends Element = HTMLElement>(selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<Found>(selector),
];

export const count = (size: number, unit: string): string =>
  `${size.toLocaleString('en')} ${unit}${size === 1 ? '' : 's'}`;

export const wordsIn = (text: string): string[] =>
  text.normalize().toLowerCase().split(/\s+/).filter(Boolean);

/** Makes links independent of the address in the bar. A preview's are relative. */
export function resolveLinks(within: ParentNode, base: string): void {
  for (const link of all('[href^="."]', within))
    link.setAttribute('href', new URL(link.getAttribute('href') ?? '', base).href);
}

export const readParams = () => new URLSearchParams(location.search);

/** Copies a form's fields into the address's parameters. An empty or unchecked field leaves none. */
export function saveFields(fields: HTMLInputElement[], params: URLSearchParams): void {
  for (const { name, value, type, checked } of fields) {
    if (value && (type !== 'checkbox' || checked)) params.set(name, value);
    else params.delete(name);
  }
}

export function showFields(fields: HTMLInputElement[], params: URLSearchParams): void {
  for (const field of fields) {
    const value = params.get(field.name) ?? '';
    if (field.type === 'checkbox') field.checked = params.has(field.name);
    // Setting the same value would move the caret.
    else if (field.value !== value) field.value = value;
  }
}
