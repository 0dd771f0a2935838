import { expect, test } from 'vitest';
import { pinnedSets } from '../../../src/suites/mcp/pinned.ts';
import { bundledCommand } from '../../support/bundled.js';
import { client, run, versions } from './support.js';

test.each([
  [versions[0], 18],
  [versions[1], 32],
])('at %s the example client passes every scored scenario', async (protocol, passed) => {
  const command = await bundledCommand('examples/mcp-client/client.js');
  // The suite's sse-retry allows 200 ms of delay, which a busy machine can exceed.
  const example = client({ protocol, command, scenarios: pinnedSets[protocol].client.scored, retries: 2 });
  const { targets } = await run({ example });
  expect(targets.example.counts.scenarios).toEqual({ passed, failed: 0, blocked: 0 });
});
