// Joins the command's modules into a few files. Loading them one by one took a third of a short command's time.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { build } from 'rolldown';

/** Every command loads these two, which have 170 modules between them. */
const inlined = ['zod', 'yaml'];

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
  rmSync(dir, { recursive: true, force: true });
  await build({
    input: join(lib, 'cli/main.js'),
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !inlined.includes(id),
    plugins: [keepingLocations(lib)],
    output: { dir, comments: false },
  });
  const licence = (name) =>
    `# ${name}\n\n${readFileSync(join(root, 'node_modules', name, 'LICENSE'), 'utf8')}`;
  writeFileSync(join(dir, 'LICENSES.md'), inlined.map(licence).join('\n'));
  const entry = join(lib, 'cli.js');
  writeFileSync(entry, readFileSync(entry, 'utf8').replace('./cli/main.js', './bundle/main.js'));
}
