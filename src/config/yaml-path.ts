import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../util/problem.ts';
import { pathFrom } from '../util/paths.ts';

/** The path of a YAML file, which may end in `.yaml` or `.yml`. If neither exists, the `.yaml` one. */
export function yamlPath(root: string, folder: string, name: string): string {
  const long = join(folder, `${name}.yaml`);
  const short = join(folder, `${name}.yml`);
  if (!existsSync(short)) return long;
  if (!existsSync(long)) return short;
  throw new InputError({
    file: pathFrom(root, short),
    message: `exists as well as ${name}.yaml, and only one of them can be read`,
    hint: 'Merge the two.',
  });
}

export const isProject = (folder: string): boolean =>
  ['yaml', 'yml'].some((ending) => existsSync(join(folder, `verdicts.${ending}`)));
