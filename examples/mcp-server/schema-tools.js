import { fromJsonSchema } from '@modelcontextprotocol/server';
import { say } from './content.js';

const string = { type: 'string' };

// Uses each JSON Schema 2020-12 keyword that a listing must keep.
const parcel = fromJsonSchema({
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'addressDef', type: 'object', properties: { postcode: string } } },
  properties: {
    express: { type: 'boolean' },
    address: { $ref: '#/$defs/address' },
    locker: string,
    phone: string,
  },
  allOf: [{ anyOf: [{ required: ['address'] }, { required: ['locker'] }] }],
  if: { properties: { express: { const: true } }, required: ['express'] },
  then: { required: ['phone'] },
  else: { properties: { phone: false } },
  additionalProperties: false,
});

const routed = fromJsonSchema({
  type: 'object',
  properties: { region: { ...string, 'x-mcp-header': 'Region' } },
  required: ['region'],
});

/** Tools whose input schema is the point. */
export function addSchemaTools(server) {
  server.registerTool(
    'json_schema_2020_12_tool',
    { description: 'Accepts a parcel.', inputSchema: parcel },
    () => say('The parcel is valid.'),
  );
  server.registerTool(
    'test_header_parameter',
    { description: 'Takes an argument that is mirrored in a header.', inputSchema: routed },
    ({ region }) => say(`Routed to ${region}.`),
  );
}
