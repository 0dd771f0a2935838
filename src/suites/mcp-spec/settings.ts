import { z } from 'zod';
import { text } from '../../model/fields.ts';
import type { Target } from '../../model/target.ts';
import { sha256 } from '../../util/names.ts';
import { suggest } from '../../util/problem.ts';
import type { SettingProblem } from '../format.ts';
import { connectionProblems, connectionSettings } from '../mcp/connection/settings.ts';
import { isVersion, versions } from '../mcp/connection/versions.ts';
import { refuseSettings } from '../reading/settings.ts';

const callSchema = z.strictObject({
  tool: text.describe('The name of one of the server’s tools. It is really run.'),
  arguments: z.record(z.string(), z.json()).optional().describe('Sent as they are written.'),
  expect: z
    .strictObject({
      isError: z.boolean().optional().describe('Whether the tool reports an error. False when absent.'),
      text: text.optional().describe('Text that the result’s text must contain.'),
      structuredContent: z
        .json()
        .optional()
        .describe('What the structured result must equal. Other keys are ignored.'),
    })
    .optional(),
});

export const settings = connectionSettings.extend({
  calls: z.array(callSchema).optional().describe('The only calls of real tools that are made.'),
});

export type ToolCall = z.output<typeof callSchema>;
export type SpecSettings = z.output<typeof settings>;

/** A call's scenario id. Several calls of one tool get a digest of their contents, so that reordering them changes no id. */
export function callId(call: ToolCall, calls: ToolCall[]): string {
  const isAlone = calls.every((other) => other === call || other.tool !== call.tool);
  const digest = sha256(JSON.stringify([call.arguments, call.expect]));
  return `call-${call.tool}${isAlone ? '' : `-${digest.slice(0, 6)}`}`;
}

export function validate(target: Target & SpecSettings): SettingProblem[] {
  const { protocol, role = 'server', calls = [], start, stdio, url } = target;
  const problems = [
    ...connectionProblems(target),
    ...refuseSettings(
      target,
      ['scenarios', 'baseline', 'suite'],
      'has no meaning for mcp-spec',
      'Remove it.',
    ),
    ...refuseSettings(target, ['retries'], 'has no effect on mcp-spec', 'Remove it.'),
  ];
  if (role !== 'server')
    problems.push({
      key: 'role',
      message: 'mcp-spec tests only servers',
      hint: 'For a client, use `format: mcp`.',
    });
  if (!isVersion(protocol)) {
    const message = protocol ? `unknown protocol version "${protocol}"` : 'mcp-spec needs a `protocol`';
    problems.push({
      key: protocol ? 'protocol' : 'format',
      message,
      hint: protocol ? suggest(protocol, versions) : `Name one or more of ${versions.join(', ')}.`,
    });
  }
  if (!start && !stdio && !url)
    problems.push({
      key: 'format',
      message: 'mcp-spec needs a server to test',
      hint: 'Give the target a `start`, `stdio` or `url`.',
    });
  const ids = calls.map((call) => callId(call, calls));
  const twice = calls.find((_, index) => ids.indexOf(ids[index] ?? '') < index);
  if (twice)
    problems.push({
      key: 'calls',
      message: `the same call of "${twice.tool}" is there twice`,
      hint: 'Remove one.',
    });
  return problems;
}
