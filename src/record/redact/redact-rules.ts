export type Rule = [pattern: RegExp, replacement: string];

const maxPatternLength = 500;

export const hexOf = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, '0');

/** A pattern for a value, with each of its signs as it is, URL-encoded, or escaped for JSON or HTML. */
export function spellings(value: string): string {
  const anyCase = (hex: string) => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const pattern = value.slice(0, maxPatternLength).replace(/[^A-Za-z0-9]/gu, (sign) => {
    const units = sign.split('').map(hexOf);
    const forms = [
      '&#?\\w{2,8};',
      `\\\\?${units.map((hex) => `\\u${hex}`).join('')}`,
      anyCase(Buffer.from(sign).toString('hex')).replace(/(?:\d|\[..\]){2}/g, '%(?:25)?$&'),
      units.map((hex) => `\\\\u${anyCase(hex)}`).join(''),
    ];
    return `(?:${forms.join('|')}${sign === ' ' ? '|\\+' : ''})`;
  });
  return value.length > maxPatternLength ? `${pattern}\\S*` : pattern;
}

export function applying(rules: Rule[]): (text: string) => string {
  return (text) =>
    rules.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
