import { cleanName, separator } from './collector.ts';

// What runners call a suite that has no name of its own.
const placeholder = /^(?:pytest|\(empty\)|Root Suite|CLI Arguments)$|phpunit\.(?:dist\.)?xml(?:\.dist)?$/;
const sourceFile = /\.(?:[cm]?[jt]sx?|py|rb|phpt?|go|rs|dart|feature|bats)$/;

/** A file's name is the same on every system. */
export function partName(written: string | undefined): string {
  const name = cleanName(written);
  return name.includes('\\') && sourceFile.test(name) ? name.replaceAll('\\', '/') : name;
}

/** A suite's name, less the time that Python's XML runner adds to it. */
export function suiteName(written: string | undefined): string {
  return partName(written).replace(/-20\d{12}$/, '');
}

/** Whether `inner` starts with all of `outer`, as `a.b.C` does with `a.b`. */
function repeats(inner: string, outer: string): boolean {
  return inner.startsWith(outer) && /^[ ./:\\]?$/.test(inner.charAt(outer.length));
}

/** The suites and class above a case, less the names that say nothing or that the next one repeats. */
export function partsAbove(suites: string[], className: string): string[] {
  // node:test gives every case the class "test". PHPUnit spells a class with dots, and its suite without.
  const own = className === 'test' ? '' : className;
  const isOwn = (suite: string) => own && suite.replaceAll('\\', '.').replace(/::\w+$/, '') === own;
  return [...suites.filter((suite) => !placeholder.test(suite) && !isOwn(suite)), own]
    .filter(Boolean)
    .filter((part, index, parts) => !repeats(parts[index + 1] ?? '', part));
}

/** The id of a case, and the group that it is listed under: its file, or else all that is above it. */
export function nameCase(above: string[], name: string): { id: string; group?: string } {
  const last = above.at(-1) ?? '';
  // Jest, Mocha, CTest and .NET repeat the class in the name.
  const isTitle = name === last || name.endsWith(` ${last}`);
  const parts = isTitle || repeats(name, last) ? above.slice(0, -1) : above;
  const file = above.find((part) => sourceFile.test(part));
  return {
    id: [...parts, name].join(separator),
    group: file ?? ((isTitle ? parts : above).join(separator) || undefined),
  };
}
