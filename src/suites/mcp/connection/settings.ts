import { z } from 'zod';
import { text } from '../../../model/fields.ts';
import type { Target } from '../../../model/target.ts';
import { isSecretName, looksRandom } from '../../../util/recognise-secrets.ts';
import type { SettingProblem } from '../../format.ts';
import { refuseSettings } from '../../reading/settings.ts';

/** Where a server that Verdicts starts is expected to listen. */
export const defaultUrl = 'http://127.0.0.1:${PORT}/mcp';

/** The settings that both MCP formats add to `start`, `url`, `headers` and `protocol`. */
export const connectionSettings = z.object({
  stdio: text.optional().describe('Starts an MCP server that speaks over stdio.'),
  interface: z
    .boolean()
    .optional()
    .describe('Whether to publish what the server lists. Off where it is given credentials.'),
  listResources: z
    .boolean()
    .optional()
    .describe('Whether to publish the URI of each resource, and not only their number.'),
});

export type ConnectionSettings = z.output<typeof connectionSettings>;

/** Refuses the settings that do not fit a server, or its transport. */
export function connectionProblems(target: Target & ConnectionSettings): SettingProblem[] {
  const forHttp = refuseSettings(
    target,
    ['start', 'url', 'headers'],
    'is for HTTP, not `stdio`',
    'Keep one of the two.',
  );
  return [
    ...refuseSettings(target, ['command'], 'starts a client', 'Start a server with `start` or `stdio`.'),
    ...(target.stdio ? forHttp : []),
  ];
}

/** A flag, or the name in `NAME=`, `Name: ` or `$NAME`. */
const namesInCommand = /(?<![\w-])--?[\w-]+|[\w-]+(?==|: )|(?<=\$)\w+/g;

/**
 * Whether the server gets headers, a value from the environment, or a secret that is typed in its URL, variables or
 * command. What it lists may then be private.
 */
export function hasCredentials({ headers, url = '', env = {}, args = [], commands }: Target): boolean {
  const settings = JSON.stringify([url, env, args, commands]);
  const names = [
    ...Object.keys(env).filter((name) => env[name]),
    ...([commands, args].flat().join(' ').match(namesInCommand) ?? []),
  ];
  return (
    headers !== undefined ||
    /[@?]/.test(url) ||
    looksRandom(url.split('/').slice(3).join('/'), 16) ||
    /\$\{(?!PORT\}|VERDICTS_)|:\/\/[^\s/"]*@/.test(settings) ||
    names.some(isSecretName)
  );
}

export const localhost = ['localhost', '127.0.0.1', '[::1]'];
