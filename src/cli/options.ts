import { InvalidArgumentError, Option } from 'commander';
import { InputError } from '../util/problem.ts';
import { isWebUrl } from '../util/url.ts';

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

/** Reads an option that counts from 1. */
export function wholeNumber(value: string): number {
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a whole number, 1 or more.');
}

export function portNumber(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65535) return Number(value);
  throw new InvalidArgumentError('It must be a whole number up to 65535.');
}

export function webAddress(value: string): string {
  if (isWebUrl(value)) return value;
  throw new InvalidArgumentError('It must be an http or https URL.');
}
