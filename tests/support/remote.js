import { pathToFileURL } from 'node:url';
import { commitAll, git, makeFolder } from './cli.js';

/** A bare repository that holds `root` as its main branch, and a way to check it out as CI does. */
export async function makeRemote(root) {
  const bare = makeFolder();
  await git(bare, 'init', '--quiet', '--bare', '--initial-branch=main');
  await commitAll(root);
  await git(root, 'remote', 'add', 'origin', bare);
  await git(root, 'push', '--quiet', 'origin', 'main');
  return {
    bare,
    files: async (branch) =>
      (await git(bare, 'ls-tree', '-r', '-z', '--name-only', branch)).split('\0').filter(Boolean),
    read: (branch, path) => git(bare, 'show', `${branch}:${path}`),
    async checkOut(branch = 'main') {
      const folder = makeFolder();
      await git(folder, 'clone', '--quiet', '--depth=1', `--branch=${branch}`, pathToFileURL(bare).href, '.');
      return folder;
    },
  };
}
