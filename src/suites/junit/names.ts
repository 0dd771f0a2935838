import { cleanName, separator } from '../reading/collector.ts';
import { detached } from '../reading/files.ts';

// What runners call a suite that has no name of its own.
const placeholder = /^(?:pytest|\(empty\)|Root Suite|CLI Arguments)$|phpunit\.(?:dist\.)?xml(?:\.dist)?$/;
const sourceFile = /\.(?:[cm]?[jt]sx?|py|rb|phpt?|go|rs|dart|feature|bats)$/;

/** A suite's, class's or case's name. A file path gets forward slashes, so that ids match across systems. */
export function partName(written: string | undefined): string {
  const name = cleanName(written);
  return name.includes('\\') && sourceFile.test(name) ? name.replaceAll('\\', '/') : name;
}

/** A suite's name, without the time that Python's XML runner adds to it. */
export function suiteName(written: string | undefined): string {
  return partName(written).replace(/-20\d{12}$/, '');
}

/** Whether `inner` starts with all of `outer`, as `a.b.C` does with `a.b`. */
function repeats(inner: string, outer: string): boolean {
  return inner.startsWith(outer) && /^[ ./:\\]?$/.test(inner.charAt(outer.length));
}

/** Names the cases of one class in one suite: the id of each, and the group that it is listed under. */
export function caseNamer(
  suites: string[],
  className: string,
): (name: string) => { id: string; group?: string } {
  // node:test gives every case the class "test". PHPUnit spells a class with dots, and its suite without.
  const own = className === 'test' ? '' : className;
  const named = suites.filter((suite) => suite && !placeholder.test(suite));
  const above = [...named.filter((suite) => suite.replaceAll('\\', '.').replace(/::\w+$/, '') !== own), own]
    .filter((part, index, parts) => part && !repeats(parts[index + 1] ?? '', part))
    .map(detached);
  const last = above.at(-1) ?? '';
  const outer = above.slice(0, -1);
  const file = above.find((part) => sourceFile.test(part));
  const group = file ?? (above.join(separator) || undefined);
  const groupOfTitles = file ?? (detached(outer.join(separator) || (named.at(-1) ?? '')) || undefined);

  const [full, short] = [above, outer].map((parts) => [...parts, ''].join(separator));

  return (name) => {
    // Jest, Mocha and CTest put the test's title in the class. .NET starts the name with the class.
    const isTitle = name === last || name.endsWith(` ${last}`);
    const start = isTitle || repeats(name, last) ? short : full;
    return { id: start + name, group: isTitle ? groupOfTitles : group };
  };
}
