import { InputError } from '../util/problem.ts';

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function parseHeaders(headers: string[]): Record<string, string> {
  return Object.fromEntries(
    headers.map((header) => {
      const [, name, value] = /^([\w-]+):\s*(.+)$/.exec(header) ?? [];
      if (!name || !value) throw new InputError({ message: 'a header is written as "Name: value"' });
      return [name, value];
    }),
  );
}
