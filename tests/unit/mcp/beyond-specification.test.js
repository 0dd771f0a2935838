import { expect, test } from 'vitest';
import { judgeFindings } from '../../../src/judge/scenario.ts';
import mcp from '../../../src/suites/mcp/index.ts';
import { entry, read } from './support.js';

test.for([
  ['tools-list', 'Tool 0: missing description', /description of a tool or a prompt is optional/],
  ['resources-read-text', 'Content missing mimeType', /MIME type .* is optional/],
  ['tools-list', 'Tool 0: missing inputSchema', /^$/],
  ['tools-call-image', 'Image content missing mimeType', /^$/],
])(
  '%s stays failed for "%s", with a note only if the specification asks for less',
  async ([id, errorMessage, note]) => {
    const { facts } = await read({ [`${id}.checks.json`]: [entry(id, 'FAILURE', { errorMessage })] });
    const [{ verdict, checks }] = judgeFindings(mcp.interpret(facts, {}), { warnings: 'fail' });
    expect([verdict, checks[0].why ?? '']).toEqual(['failed', expect.stringMatching(note)]);
  },
);
