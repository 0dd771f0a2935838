import type { CheckFinding } from '../../../model/facts.ts';

type Companions = NonNullable<CheckFinding['companions']>;

const ownCheck = (scenario: string) => ({ scenario, check: scenario });

const lists = ['tools-list', 'prompts-list', 'resources-list'].map(ownCheck);
const discovers = { scenario: 'server-stateless', check: 'sep-2575-server-implements-discover' };
const asksForInput = [
  { scenario: 'input-required-result-basic-elicitation', check: 'sep-2322-elicitation-incomplete' },
  { scenario: 'input-required-result-result-type', check: 'sep-2322-result-type-included' },
];
const callsTools = [
  { scenario: 'tools_call', check: 'tool-add-numbers' },
  { scenario: 'http-custom-headers', check: 'sep-2243-client-mirrors-designated-params' },
];
const acceptsIssuer = [{ scenario: 'auth/iss-supported' }];
const signsIn = ['metadata-default', 'metadata-var1', 'basic-cimd', 'pre-registration', 'iss-supported'].map(
  (name) => ({ scenario: `auth/${name}`, check: 'valid-bearer-token' }),
);

/**
 * Checks that a broken subject also passes, as patterns of `scenario:check`, each with its companions: results that
 * a broken subject cannot pass. A weak check's success counts only if one of its companions passed too.
 */
const weak: [RegExp, Companions][] = [
  // Any answer will do, even an error or a web page.
  [/:(?:server-accepts-multiple-post-streams|server-sse-streams-functional)$/, [...lists, ownCheck('ping')]],
  [/:sep-2322-not-on-unsupported-requests$/, lists],
  [/:sep-2243-(?:server-|header-name-)/, lists],
  [/:localhost-host-/, [ownCheck('server-initialize'), discovers, ...lists]],
  [/:server-session-(?:initialized|delete|terminated)-/, [ownCheck('server-initialize'), ...lists]],
  [/^server-stateless:(?!sep-2575-server-implements-discover$)/, [discovers]],
  // Any error will do.
  [/:sep-2322-(?:validate-input-responses|error-on-protocol-error|ignore-unexpected-params)$/, asksForInput],
  [
    /:sep-2164-(?:no-empty-contents|error-code)$/,
    [ownCheck('resources-list'), { scenario: 'sep-2164-resource-not-found', check: 'sep-2164-data-uri' }],
  ],
  [
    /^tasks-(?!capability-negotiation:tasks-extension-advertised$)/,
    [
      { scenario: 'tasks-capability-negotiation', check: 'tasks-extension-advertised' },
      { scenario: 'tasks-lifecycle', check: 'sep-2663-result-type-task-on-create' },
    ],
  ],
  // A client that gives up looks like one that refuses.
  [/^auth\/iss-(?:supported-missing|wrong-issuer|normalized):/, acceptsIssuer],
  [/^auth\/iss-unexpected:/, [...acceptsIssuer, { scenario: 'auth/iss-not-advertised' }]],
  [/^auth\/(?:resource-mismatch|metadata-issuer-mismatch|scope-retry-limit):/, signsIn],
  [
    /:sep-2352-no-/,
    [{ scenario: 'auth/authorization-server-migration', check: 'sep-2352-reregister-on-as-change' }],
  ],
  [
    /:sep-2207-/,
    [
      { scenario: 'auth/offline-access-scope', check: 'valid-bearer-token' },
      { scenario: 'auth/offline-access-not-supported', check: 'valid-bearer-token' },
      ...signsIn,
    ],
  ],
  [/^(?:json-schema-ref-no-deref|http-standard-headers|request-metadata):|^sep-2640-client-/, callsTools],
  [
    /:sep-2243-x-mcp-header-/,
    [{ scenario: 'http-invalid-tool-headers', check: 'sep-2243-client-reject-invalid-tool' }],
  ],
];

export function companionsOf(scenario: string, check: string): Companions | undefined {
  return weak.find(([pattern]) => pattern.test(`${scenario}:${check}`))?.[1];
}
