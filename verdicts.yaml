title: Verdicts
description: Example MCP subjects, and Verdicts itself, as their suites measured them.

subjects:
  server:
    title: Example server
    sources: [examples/mcp-server]
  client:
    title: Example client
    sources: [examples/mcp-client]
  ordinary:
    title: One-tool server
    sources: [examples/mcp-ordinary]
  everything:
    title: server-everything
    url: https://www.npmjs.com/package/@modelcontextprotocol/server-everything
    sources: [package-lock.json]
  filesystem:
    title: server-filesystem
    url: https://www.npmjs.com/package/@modelcontextprotocol/server-filesystem
    sources: [package-lock.json]
  memory:
    title: server-memory
    url: https://www.npmjs.com/package/@modelcontextprotocol/server-memory
    sources: [package-lock.json]
  verdicts:
    title: Verdicts
    sources: [src, tests/unit, tests/support]
  serve:
    title: verdicts serve
    sources: [src/serve, src/site/explain, package-lock.json]

targets:
  server:
    title: Example server
    format: mcp
    role: server
    protocol: [2025-11-25, 2026-07-28]
    start: node examples/mcp-server/http.js
    url: http://127.0.0.1:${PORT}/mcp
    allowTools: [test_header_parameter]
    retries: 1

  client:
    title: Example client
    format: mcp
    role: client
    protocol: [2025-11-25, 2026-07-28]
    command: node examples/mcp-client/client.js
    retries: 1

  # Like most real products, it has none of the suite's fixtures.
  ordinary:
    title: One-tool server
    format: mcp
    role: server
    protocol: [2025-11-25, 2026-07-28]
    start: node examples/mcp-ordinary/server.js
    url: http://127.0.0.1:${PORT}/mcp
    allowBlocked: [missing-fixture, capability-not-declared]

  ordinary-spec:
    title: One-tool server, by the specification
    subject: ordinary
    format: mcp-spec
    protocol: [2025-11-25, 2026-07-28]
    start: node examples/mcp-ordinary/server.js
    calls:
      - { tool: count_words, arguments: { text: two words }, expect: { text: '2' } }

  # Other people's servers, unmodified, so their results are published and gate nothing here.
  everything:
    title: server-everything, over stdio
    format: mcp
    role: server
    protocol: 2025-11-25
    stdio: node node_modules/@modelcontextprotocol/server-everything/dist/index.js stdio
    reportOnly: true

  everything-spec:
    title: server-everything, by the specification
    subject: everything
    format: mcp-spec
    protocol: [2025-03-26, 2025-11-25]
    stdio: node node_modules/@modelcontextprotocol/server-everything/dist/index.js stdio
    reportOnly: true
    calls:
      - { tool: echo, arguments: { message: hello }, expect: { text: hello } }
      - { tool: get-structured-content, arguments: { location: Chicago } }

  filesystem:
    title: server-filesystem
    format: mcp-spec
    protocol: [2025-03-26, 2025-11-25]
    stdio: node node_modules/@modelcontextprotocol/server-filesystem/dist/index.js examples/mcp-ordinary
    reportOnly: true
    calls:
      - { tool: read_text_file, arguments: { path: server.js }, expect: { text: count_words } }

  memory:
    title: server-memory
    format: mcp-spec
    protocol: [2025-03-26, 2025-11-25]
    stdio: node node_modules/@modelcontextprotocol/server-memory/dist/index.js
    reportOnly: true
    calls:
      - { tool: search_nodes, arguments: { query: nothing }, expect: { structuredContent: { entities: [] } } }

  # Verdicts' own MCP server, answering for this project.
  serve:
    title: verdicts serve, over HTTP
    format: mcp-spec
    protocol: [2024-11-05, 2025-03-26, 2025-06-18, 2025-11-25, 2026-07-28]
    start: node src/cli.ts serve --from .
    url: http://127.0.0.1:${PORT}/mcp
    gateUnscored: true
    calls: &serve-calls
      - { tool: ask, arguments: { question: Are runs signed? }, expect: { text: 'blocked: claim' } }
      - { tool: ask, arguments: { question: Can it juggle? }, expect: { text: No evidence } }
      - { tool: get_summary, expect: { text: scored scenarios } }
      - { tool: list_results, arguments: { verdict: blocked }, expect: { text: not built } }

  serve-stdio:
    title: verdicts serve, over stdio
    subject: serve
    format: mcp-spec
    protocol: [2025-03-26, 2026-07-28]
    stdio: node src/cli.ts serve --stdio
    gateUnscored: true
    calls: *serve-calls

  unit:
    title: Verdicts’ core unit tests
    subject: verdicts
    format: junit
    suite: { name: Vitest, url: https://vitest.dev }
    command: >-
      npx vitest run --reporter=junit --outputFile=$VERDICTS_OUT/report.xml
      tests/unit/suites tests/unit/judge tests/unit/config tests/unit/sources tests/unit/store tests/unit/prose
