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
  verdicts:
    title: Verdicts
    sources: [src, tests/unit, tests/support]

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

  # Someone else's server, unmodified, so its results are published and gate nothing here.
  everything:
    title: server-everything, over stdio
    format: mcp
    role: server
    protocol: 2025-11-25
    stdio: node node_modules/@modelcontextprotocol/server-everything/dist/index.js stdio
    reportOnly: true

  unit:
    title: Verdicts’ core unit tests
    subject: verdicts
    format: junit
    suite: { name: Vitest, url: https://vitest.dev }
    command: >-
      npx vitest run --reporter=junit --outputFile=$VERDICTS_OUT/report.xml
      tests/unit/suites tests/unit/judge tests/unit/config tests/unit/sources tests/unit/store tests/unit/prose
