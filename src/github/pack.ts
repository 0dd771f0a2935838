import { existsSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { packTar } from 'modern-tar';
import { globSync } from 'tinyglobby';

const packageRoot = join(import.meta.dirname, '../..');
/** `lib`, or `src` when Verdicts runs from its source. */
const codeFolder = basename(join(import.meta.dirname, '..'));

export const readPackageFile = (path: string): Buffer => readFileSync(join(packageRoot, path));

/**
 * The build that is running, as the tar file of an npm package, with the lockfile that it was tested with.
 * The same build always gives the same bytes.
 */
export function packThisBuild(): Promise<Uint8Array> {
  const { devDependencies, scripts, ...manifest } = JSON.parse(readPackageFile('package.json').toString());
  const cli = `${codeFolder}/cli${extname(import.meta.filename)}`;
  const paths = globSync([`${codeFolder}/**`, 'action.yml', 'LICENSE'], { cwd: packageRoot, dot: true });
  const files = new Map(paths.map((path) => [path, readPackageFile(path)]));
  files.set('package.json', Buffer.from(JSON.stringify({ ...manifest, bin: { verdicts: cli } }, null, 2)));
  // npm never packs package-lock.json, so compiling copies it to lib/.
  if (existsSync(join(packageRoot, 'src'))) files.set('lib/lock.json', readPackageFile('package-lock.json'));
  return packTar(
    [...files]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, body]) => ({
        header: { name: `package/${path}`, size: body.length, mode: 0o644, mtime: new Date('2000-01-01') },
        body,
      })),
  );
}
