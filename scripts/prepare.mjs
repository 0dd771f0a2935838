// Compiles the package when it is packed, or installed from git.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm passes `--global` on to the install that should fetch the clone's own packages, so that one fetches none.
if (process.env.npm_config_global === 'true' && !existsSync('node_modules')) {
  console.error('npm cannot build a package from git during a global install. Pack it first:');
  console.error('  npm install --global "$(npm pack --quiet <git URL> | tail -1)"');
  process.exit(1);
}

execFileSync(process.execPath, ['scripts/compile.mjs'], { stdio: 'inherit' });
// They take longer than all the rest, and only the package needs them. Compiling deletes outdated ones.
if (!existsSync('lib/index.d.ts')) await import('./declarations.mjs');
