- id: tools
  title: Tool calls, with every kind of content
  group: Example server
  evidence: [{ target: server, scenarios: [tools-list, 'tools-call-*'] }]
- id: resources
  title: Resources and templates
  group: Example server
  evidence: [{ target: server, scenarios: ['resources-*', sep-2164-resource-not-found] }]
- id: prompts
  title: Prompts and completion
  group: Example server
  evidence: [{ target: server, scenarios: ['prompts-*', completion-complete] }]
- id: asking-the-client
  title: Asking the client for input
  group: Example server
  evidence: [{ target: server, scenarios: ['elicitation-*', 'input-required-result-*'] }]
- id: http
  title: Streamable HTTP, with protection against DNS rebinding
  group: Example server
  evidence: [{ target: server, scenarios: [server-sse-multiple-streams, dns-rebinding-protection] }]
- id: server-conformant
  title: Conformant server
  description: Every scored server scenario, at both protocol versions.
  group: Example server
  label: true
  evidence: [{ target: server }]

- id: ordinary-tools
  title: Counting words, as a tool
  description: The tool is listed with a valid schema, and a real call of it gives the right count.
  group: One-tool server
  evidence: [{ target: ordinary-spec, group: Tools }]

- id: client-tools
  title: Calling tools
  group: Example client
  evidence: [{ target: client, scenarios: [tools_call] }]
- id: oauth
  title: OAuth discovery, registration and scopes
  group: Example client
  evidence: [{ target: client, scenarios: ['auth/*'], scored: true }]
- id: client-conformant
  title: Conformant client
  description: Every scored client scenario, at both protocol versions.
  group: Example client
  label: true
  evidence: [{ target: client }]

- id: rules
  title: No pass without a passing check beneath it
  group: Verdicts
  evidence:
    - target: unit
      scenarios: ['tests/unit/judge/scenario.test.js > *', 'tests/unit/judge/properties.test.js > *']
- id: gate
  title: The gate, baselines and stale evidence
  group: Verdicts
  evidence:
    - target: unit
      scenarios: ['tests/unit/judge/gate.test.js > *', 'tests/unit/sources/sources.test.js > *']
- id: claims
  title: Claims and the prose guard
  group: Verdicts
  evidence:
    - target: unit
      scenarios: ['tests/unit/judge/claims.test.js > *', 'tests/unit/prose.test.js > *']
- id: formats
  title: Reading JUnit, CTRF, TAP and JSON results
  group: Verdicts
  evidence: [{ target: unit, scenarios: ['tests/unit/suites/*'] }]
- id: integrity
  title: An edited run is refused
  group: Verdicts
  evidence: [{ target: unit, scenarios: ['tests/unit/store/*'] }]
- id: serve
  title: Its own MCP server keeps the specification's rules
  group: Verdicts
  evidence: [{ target: serve }, { target: serve-stdio }]
- id: github
  title: The workflows, on GitHub itself
  group: Verdicts
  blocked:
    code: needs-infrastructure
    detail: They are linted and tried against a mock API, and have not run on GitHub.
- id: signed-runs
  title: Signed runs
  group: Verdicts
  blocked:
    code: not-built
    detail: Digests catch an edit, and not a forger who can write to the results.
