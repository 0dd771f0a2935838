import { Option } from 'commander';
import { InputError } from '../util/problem.ts';

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

/** Gives a list of names and values. */
export function headerOption(): Option {
  const help = "such as 'Authorization: Bearer ${API_KEY}'; may be repeated";
  return new Option('--header <header>', help).argParser((header, earlier: string[][] = []) => {
    const [, name, value] = /^([\w-]+):\s*(.+)$/.exec(header) ?? [];
    // Commander's own error would quote the value, which may be a secret.
    if (!name || !value) throw new InputError({ message: 'a header is written as "Name: value"' });
    return [...earlier, [name, value]];
  });
}
