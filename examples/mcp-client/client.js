import { enableCompileCache } from 'node:module';

// The suite starts every scenario's client at once, so start-up cost matters.
// The cache covers only modules that load after this call, hence the dynamic import.
enableCompileCache();
const { visit } = await import('./visit.js');

const { MCP_CONFORMANCE_SCENARIO, MCP_CONFORMANCE_PROTOCOL_VERSION, MCP_CONFORMANCE_CONTEXT } = process.env;

try {
  if (process.argv.length < 3) throw new Error('Usage: node client.js <server URL>');
  await visit(new URL(process.argv.at(-1)), {
    scenario: MCP_CONFORMANCE_SCENARIO,
    protocol: MCP_CONFORMANCE_PROTOCOL_VERSION ?? '2025-11-25',
    context: JSON.parse(MCP_CONFORMANCE_CONTEXT ?? '{}'),
  });
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
