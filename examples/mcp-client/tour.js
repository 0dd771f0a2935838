import { ProtocolError, SdkErrorCode } from '@modelcontextprotocol/client';

const SAMPLES = { string: 'example', number: 2, integer: 2, boolean: true, array: [], object: {} };

/** Calls every tool, reads every resource and gets every prompt. Point it only at a test server. */
export async function tour(client, { toolCalls }) {
  const offers = client.getServerCapabilities() ?? {};
  if (offers.tools) {
    const { tools } = await client.listTools();
    for (const call of toolCalls ?? tools.map((tool) => sampleCall(tool, tools)))
      await callTool(client, call);
  }
  if (offers.resources) {
    for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
  }
  if (offers.prompts) {
    for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name });
  }
}

/** A call that the server refuses or answers wrongly is reported, and the tour goes on. */
async function callTool(client, call) {
  try {
    await client.callTool(call);
  } catch (error) {
    if (!(error instanceof ProtocolError) && error.code !== SdkErrorCode.InvalidResult) throw error;
    console.error(`${call.name}: ${error.message}`);
  }
}

function sampleCall({ name, inputSchema }, tools) {
  // The suite reads back through this tool what the client kept of the other tool's schema.
  if (name === 'json_schema_echo') {
    return { name, arguments: { schema: tools.find((tool) => tool.name !== name).inputSchema } };
  }
  const { required = [], properties = {} } = inputSchema;
  return {
    name,
    arguments: Object.fromEntries(required.map((key) => [key, SAMPLES[properties[key]?.type]])),
  };
}
