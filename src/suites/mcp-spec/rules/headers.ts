import { quoted } from '../../mcp/connection/describe.ts';
import { hasCode, header, statusOf } from '../../mcp/connection/exchange.ts';
import { streamRequest, type Server } from '../server.ts';
import { attempts, unknownMethod } from './bad-input.ts';
import { expectBadRequest, expecting, expectResult, expectStatus, finding, named } from './findings.ts';
import { absentName, absentUri, inTurn, type Rule } from './rule.ts';
import { refusedHandshake } from './stateless.ts';

// Streamable HTTP from 2026-07-28, which repeats parts of the body in headers.

const page = 'basic/transports/streamable-http';

/** Asks for something by a name that nothing has, so that nothing runs even if the header is not checked. */
function askByName(server: Server, nameHeader: (name: string) => string | undefined) {
  const [method] = server.declared('prompts/get', 'resources/read', 'tools/call');
  const params = method === 'resources/read' ? { uri: absentUri } : { name: absentName, arguments: {} };
  const headers = { 'Mcp-Name': nameHeader(params.uri ?? absentName) };
  return method ? server.request(method, params, { headers, isInvalid: true }) : undefined;
}

const rules: Omit<Rule, 'since' | 'transports'>[] = [
  {
    id: 'header-version-matches',
    title: 'A version header that differs from the body gets error -32020',
    level: 'must',
    section: `${page}#protocol-version-header`,
    remedy: 'Compare MCP-Protocol-Version with the version in `_meta`.',
    // To differ from the body, the header names an unsupported version, which a server may report first.
    check: async (server) =>
      expectBadRequest(
        await server.probeWithHeaders({ 'MCP-Protocol-Version': '2099-01-01' }),
        -32020,
        -32022,
      ),
  },
  {
    id: 'header-version-required',
    title: 'If it speaks no older version, a request with no version header gets error -32020',
    level: 'must',
    section: `${page}#protocol-version-header`,
    remedy: 'Refuse a POST that has no MCP-Protocol-Version.',
    async check(server) {
      if (!(await refusedHandshake(server))) return undefined;
      return expectBadRequest(await server.probeWithHeaders({ 'MCP-Protocol-Version': undefined }), -32020);
    },
  },
  {
    id: 'header-method',
    title: 'An Mcp-Method header that is missing or differs from the body gets error -32020',
    level: 'must',
    section: `${page}#server-validation`,
    remedy: 'Compare Mcp-Method with `method`, letter case included.',
    check: (server) =>
      inTurn(
        Object.entries({ missing: undefined, different: 'tools/list', 'other case': 'SERVER/DISCOVER' }),
        async ([name, value]) =>
          named(name, expectBadRequest(await server.probeWithHeaders({ 'Mcp-Method': value }), -32020)),
      ),
  },
  {
    id: 'header-name',
    title: 'An Mcp-Name header that is missing or differs from the body gets error -32020',
    level: 'must',
    section: `${page}#server-validation`,
    remedy: 'Compare Mcp-Name with `params.name` or `params.uri` before you look the name up.',
    check: (server) =>
      inTurn(['missing', 'different'], async (name) => {
        const exchange = await askByName(server, (real) => (name === 'missing' ? undefined : `${real}_2`));
        return exchange && named(name, expectBadRequest(exchange, -32020));
      }),
  },
  {
    id: 'header-name-base64',
    title: 'An Mcp-Name header in Base64 is decoded before it is compared',
    level: 'must',
    section: `${page}#value-encoding`,
    remedy: 'Decode a value of the form `=?base64?…?=`.',
    async check(server) {
      const exchange = await askByName(server, (name) => `=?base64?${btoa(name)}?=`);
      return (
        exchange &&
        expecting(exchange, exchange.response && !hasCode(exchange, -32020), 'the header to be accepted')
      );
    },
  },
  {
    id: 'header-names-any-case',
    title: 'Header names are read in any letter case',
    level: 'must',
    section: `${page}#case-sensitivity`,
    remedy: 'Look headers up without regard to case.',
    async check(server) {
      const exchange = await server.probe({
        headers: { 'mcp-protocol-version': server.version, 'MCP-METHOD': 'server/discover' },
      });
      return expectResult(exchange);
    },
  },
  {
    id: 'http-unknown-method-404',
    title: 'An unknown method gets HTTP 404',
    level: 'must',
    phase: 'risky',
    section: `${page}#protocol-version-header`,
    remedy: 'Send error -32601 with the status 404.',
    check: async (server) =>
      (await attempts(server, unknownMethod)).map(({ exchange }) => expectStatus(exchange, 404)),
  },
  {
    id: 'http-no-sessions',
    title: 'If it speaks no older version, it ignores sessions, and answers GET and DELETE with HTTP 405',
    level: 'should',
    section: `${page}#earlier-streamable-http-revisions`,
    remedy: 'Serve only POST, and neither read nor send Mcp-Session-Id.',
    async check(server) {
      if (!(await refusedHandshake(server))) return undefined;
      const exchange = await server.probe({
        headers: { 'Mcp-Session-Id': 'verdicts', 'Last-Event-ID': '1' },
      });
      const isIgnored = statusOf(exchange) === 200 && header(exchange, 'mcp-session-id') === undefined;
      const others = await inTurn(['GET', 'DELETE'], async (httpMethod) =>
        named(
          httpMethod,
          expectStatus(await server.sendWithoutSession({ ...streamRequest, httpMethod }), 405),
        ),
      );
      const problem = `The server did not ignore the session id (HTTP ${quoted(statusOf(exchange))}).`;
      return [named('Mcp-Session-Id', finding(isIgnored, problem, exchange)), ...others];
    },
  },
];

export const headerRules = rules.map((rule): Rule => ({
  ...rule,
  since: '2026-07-28',
  transports: ['http'],
}));
