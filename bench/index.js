// Usage: npm run bench -- [section…] [--repeats N]
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { commands, site } from './against-allure.js';
import { ecosystem } from './ecosystem.js';
import { history, shapes } from './growth.js';
import { interfaces } from './interfaces.js';
import { test } from './mcp-spec.js';
import { jobs, run, subjects } from './mcp.js';
import { releases, sharing } from './sharing.js';

const sections = {
  site,
  commands,
  test,
  run,
  jobs,
  history,
  releases,
  sharing,
  subjects,
  ecosystem,
  shapes,
  interfaces,
};
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { repeats: { type: 'string' } },
});

const unknown = positionals.find((name) => !Object.hasOwn(sections, name));
if (unknown)
  throw new Error(`There is no section "${unknown}". Choose from: ${Object.keys(sections).join(', ')}.`);
if ((await execa('time', ['--version'], { reject: false })).failed) {
  throw new Error('The benchmark needs GNU time: on Debian, `sudo apt-get install time`.');
}

console.log(
  `Medians of ${values.repeats ?? 'up to 3'}, on ${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}.`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(sections))
  await sections[name](values.repeats && Number(values.repeats));
