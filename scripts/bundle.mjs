// Joins the command's modules into a few files. Loading them one by one took a third of a short command's time.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { isAbsolute, join, relative, sep } from 'node:path';
import { build } from 'rolldown';

/** The packages that everyday commands load. All are plain JavaScript. Their own dependencies come with them. */
const inlined = `
  @exodus/bytes commander entities eventsource-parser execa fastest-levenshtein github-slugger html-escaper
  mdast-util-to-string mrmime ms picomatch sax semver split2 tinyglobby yaml zod
`
  .trim()
  .split(/\s+/);

const isInlined = (id) => inlined.some((name) => id === name || id.startsWith(`${name}/`));

/** A path, or a module that a plugin makes up, as against the name of a package. */
const isLocal = (id) => /^[.\0]/.test(id) || isAbsolute(id);

/** An `import` of one of Node's modules also loads all that it offers lazily, such as streams for `fs`. This does not. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  resolveId: (id, importer = '') =>
    isBuiltin(id) && isAbsolute(importer) ? `\0builtin:${id.replace('node:', '')}.cjs` : undefined,
  load(id) {
    const name = /^\0builtin:(.+)\.cjs$/.exec(id)?.[1];
    return name && `module.exports = process.getBuiltinModule('node:${name}');`;
  },
};

/** Whether loading a module loads a package that is not inlined. Such a module must stay out of the main file. */
function loadsPackage(id, context, seen = new Set()) {
  if (!isLocal(id)) return !isBuiltin(id);
  if (seen.has(id)) return false;
  seen.add(id);
  return context.getModuleInfo(id).importedIds.some((each) => loadsPackage(each, context, seen));
}

/** The licence of each package that one of these files belongs to. */
function licences(paths) {
  const folders = paths.flatMap((path) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(path) ?? []);
  const texts = [...new Set(folders)].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `# ${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
  });
  return texts.sort().join('\n');
}

/** Makes `import.meta` in the bundle name each module's own file in `lib`, where the files that it reads are. */
function keepingLocations(lib) {
  return {
    name: 'keep-locations',
    transform(code, id) {
      const path = relative(lib, id).split(sep).join('/');
      if (path.startsWith('..') || !code.includes('import.meta.')) return undefined;
      const url = `new URL(${JSON.stringify(`../${path}`)}, import.meta.url)`;
      const toPath = `process.getBuiltinModule('node:url').fileURLToPath`;
      const values = {
        url: `${url}.href`,
        filename: `${toPath}(${url})`,
        dirname: `${toPath}(new URL('.', ${url})).slice(0, -1)`,
      };
      // The syntax tree, unlike a search of the text, passes over strings and comments.
      const uses = [];
      JSON.stringify(this.parse(code), (_key, node) => {
        if (node?.object?.type === 'MetaProperty' && Object.hasOwn(values, node.property.name))
          uses.push(node);
        return typeof node === 'bigint' ? undefined : node;
      });
      return uses
        .sort((a, b) => b.start - a.start)
        .reduce(
          (text, { start, end, property }) => text.slice(0, start) + values[property.name] + text.slice(end),
          code,
        );
    },
  };
}

/** Writes `lib/bundle/`, and points `lib/cli.js` at it. The plugin and the other exports use the modules in `lib`. */
export async function bundleCommand(root, lib) {
  const dir = join(lib, 'bundle');
  const isOurs = (path) => path.startsWith(join(lib, sep));
  rmSync(dir, { recursive: true, force: true });
  const { output } = await build({
    input: join(lib, 'cli/main.js'),
    platform: 'node',
    external: (id, importer = '') => isOurs(importer) && !isLocal(id) && !isBuiltin(id) && !isInlined(id),
    plugins: [keepingLocations(lib), lazyBuiltins],
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir,
      comments: false,
      // Each module becomes a function that runs when it is first imported, so one file can serve every command.
      strictExecutionOrder: true,
      codeSplitting: {
        groups: [{ debugName: 'core', name: (id, context) => (loadsPackage(id, context) ? null : 'core') }],
      },
    },
  });
  const paths = output.flatMap(({ moduleIds = [] }) => moduleIds);
  writeFileSync(join(dir, 'LICENSES.md'), licences(paths.filter((path) => !isOurs(path))));
  const entry = join(lib, 'cli.js');
  writeFileSync(entry, readFileSync(entry, 'utf8').replace('./cli/main.js', './bundle/main.js'));
}
