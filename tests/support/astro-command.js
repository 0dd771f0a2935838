// `astro build`, for `command-pool.js`.
import { build } from 'astro';

export async function main() {
  await build({ root: process.cwd() }).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
}
