# What the specification asks of a server and no rule of mcp-spec tests, by area.
# Each entry has `official`, the official suite's scenarios that test it, or `why`, for what a client cannot observe.

reasons:
  tool: It shows only in a running tool, and no tool is run unasked.
  inside: It is about the server’s inner workings, and nothing in a message shows it.
  judgement: Only a person can judge it.
  load: Testing it would take load or an attack, and the server may be in use.
  tokens: It takes tokens that only the server’s authorization server can issue.
  event: It follows an event that a client cannot cause.
  either: The text allows every answer that a client could see.

Lifecycle:
  - { level: SHOULD, until: 2025-11-25, section: 'basic/lifecycle#timeouts', why: tool, asks: 'Its own requests have a time limit that can be set, and are cancelled when it passes' }
  - { level: MUST, until: 2025-11-25, section: 'basic#requests', why: tool, asks: 'Its own requests never reuse an id' }
  - { level: SHOULD, until: 2025-11-25, section: 'basic/utilities/ping#implementation-considerations', why: inside, asks: 'It pings at a modest rate that can be set, and logs failures' }

Stateless requests:
  - { level: MUST, since: 2026-07-28, section: 'basic#meta', official: [server-stateless, input-required-result-capability-check], asks: 'A request that needs an undeclared client capability gets -32021' }
  - { level: MUST, since: 2026-07-28, section: 'basic#statelessness', why: tool, asks: 'State that spans requests has an explicit handle, and needs no one connection' }
  - { level: SHOULD, since: 2026-07-28, section: 'basic#meta', why: inside, asks: '`clientInfo` changes no behaviour and decides no access' }
  - { level: SHOULD, since: 2026-07-28, section: 'basic#error-codes', why: either, asks: 'New error codes lie outside the reserved and the legacy range. Older codes may stay' }
  - { level: MUST, since: 2026-07-28, section: 'basic/versioning#extension-negotiation', official: [tasks-capability-negotiation], asks: 'Without the client’s support for an extension, it falls back or refuses' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/mrtr#server-requirements-basic-workflow', official: [input-required-result-basic-elicitation, input-required-result-multiple-input-requests], asks: 'Input requests have unique keys, and are of the three known kinds' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/mrtr#server-requirements-basic-workflow', official: [input-required-result-tampered-state], asks: 'A `requestState` that was tampered with is refused' }
  - { level: SHOULD, since: 2026-07-28, section: 'basic/patterns/mrtr#server-requirements-basic-workflow', why: tool, asks: '`requestState` is bound to its user, its request and a time, and is used once where that matters' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/mrtr#server-requirements-basic-workflow', why: inside, asks: 'It does not count on the client to retry' }
  - { level: SHOULD, since: 2026-07-28, section: 'basic/patterns/mrtr#error-handling', official: [input-required-result-validate-input, input-required-result-ignore-extra-params, input-required-result-missing-input-response], asks: 'Input responses are validated, extra ones ignored, and missing ones asked for again' }
  - { level: MUST, since: 2026-07-28, section: 'server/utilities/caching#security-considerations', why: tokens, asks: 'Access control does not rest on `cacheScope`, and nothing private is marked public' }

Tools:
  - { level: MUST, section: 'server/tools#security-considerations', why: tool, asks: 'Inputs are validated, outputs sanitized, and access controlled. An entry in `calls` with `isError` tests one input' }
  - { level: MUST, section: 'server/tools#security-considerations', why: load, asks: 'Calls are rate limited' }
  - { level: SHOULD, section: 'server/tools#error-handling', official: [tools-call-error], asks: 'A tool’s own failure is a result with `isError`' }
  - { level: SHOULD, section: 'server/tools#list-changed-notification', official: [server-stateless], asks: 'A change to the tools or the prompts is announced. The suite tests it at 2026-07-28' }
  - { level: SHOULD, since: 2025-11-25, section: 'server/tools#tool-names', why: tool, asks: 'Names are case-sensitive' }
  - { level: SHOULD, since: 2025-06-18, section: 'server/tools#embedded-resources', why: tool, asks: 'A server that embeds resources declares `resources`' }
  - { level: MUST, since: 2025-11-25, section: 'basic#implementation-requirements', official: [json-schema-2020-12], asks: 'Schemas may use JSON Schema 2020-12' }
  - { level: SHOULD, since: 2025-11-25, section: 'basic#implementation-requirements', why: judgement, asks: 'The supported dialects are documented' }
  - { level: MUST, since: 2026-07-28, section: 'basic#ref-resolution', why: inside, asks: 'It fetches no remote `$ref` by default, and bounds the cost of validation' }
  - { level: SHOULD, since: 2026-07-28, section: 'server/tools#x-mcp-header', why: judgement, asks: 'No sensitive parameter is marked `x-mcp-header`' }

Resources:
  - { level: SHOULD, section: 'server/resources#list-changed-notification', why: event, asks: 'A change to the list of resources is announced' }
  - { level: SHOULD, section: 'server/resources#common-uri-schemes', why: judgement, asks: '`https` is used only for what a client can fetch by itself' }
  - { level: SHOULD, section: 'server/resources#error-handling', why: event, asks: 'An internal error gets -32603, for resources, prompts, completions and logging alike' }
  - { level: SHOULD, section: 'server/resources#security-considerations', why: tokens, asks: 'Permissions are checked, and sensitive resources protected' }
  - { level: MUST, since: 2026-07-28, section: 'server/resources#security-considerations', why: load, asks: 'File paths cannot leave their folder' }

Prompts:
  - { level: MUST, section: 'server/prompts#data-types', official: [prompts-get-with-image, prompts-get-embedded-resource], asks: 'Images and embedded resources in a prompt that takes arguments are well formed' }
  - { level: MUST, section: 'server/prompts#security', why: load, asks: 'Inputs and outputs are validated against injection' }

Utilities:
  - { level: MUST, section: 'server/utilities/logging#security', why: judgement, asks: 'Log messages hold no credentials, personal data or details that would help an attacker' }
  - { level: SHOULD, section: 'server/utilities/logging#implementation-considerations', why: judgement, asks: 'Log messages are rate limited, give context, and have consistent logger names' }
  - { level: MUST, since: 2026-07-28, section: 'server/utilities/logging#per-request-log-level', why: tool, asks: 'A log message goes only on the stream of the request that asked for it' }
  - { level: SHOULD, section: 'server/utilities/completion#implementation-considerations', why: judgement, asks: 'Completions are sorted by relevance, and matched loosely where that fits' }
  - { level: MUST, section: 'server/utilities/completion#security', why: load, asks: 'Completions are validated and rate limited, and disclose nothing sensitive' }
  - { level: SHOULD, until: 2025-11-25, section: 'basic/utilities/cancellation#behavior-requirements', why: tool, asks: 'A cancelled request stops, frees its resources, and gets no response' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/cancellation#behavior-requirements', why: tool, asks: 'A closed stream or a cancellation stops the request, and nothing more is sent for it' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/subscriptions#receiving-notifications', official: [server-stateless], asks: 'Each later notification of a subscription carries its id, and fits its filter' }
  - { level: MUST, since: 2026-07-28, section: 'basic/patterns/subscriptions#cancellation', why: event, asks: 'When it ends a subscription it says so, and it cancels nothing else' }
  - { level: MUST, since: 2025-11-25, until: 2025-11-25, section: 'basic/utilities/tasks#behavior-requirements', why: tool, asks: 'Tasks follow the rules on negotiation, ids, states, times, results, metadata, listing and cancelling' }
  - { level: MUST, since: 2025-11-25, until: 2025-11-25, section: 'basic/utilities/tasks#security-considerations', why: tokens, asks: 'Tasks are bound to their owner, cannot be guessed, and are limited and logged' }

Requests to the client:
  - { level: MUST, since: 2025-06-18, section: 'client/elicitation', official: [tools-call-elicitation, elicitation-sep1034-defaults, elicitation-sep1330-enums], asks: 'A form elicitation has a message and a flat schema' }
  - { level: MUST, since: 2025-11-25, section: 'client/elicitation#url-mode-elicitation-requests', why: tool, asks: 'A URL elicitation is well formed, uses HTTPS, and goes only to a client that has that mode' }
  - { level: MUST, since: 2025-06-18, section: 'client/elicitation#security-considerations', why: judgement, asks: 'No secret is asked for in a form or put in a URL, and answers are validated' }
  - { level: MUST, since: 2025-11-25, section: 'client/elicitation#security-considerations', why: inside, asks: 'An elicitation is bound to a verified user, and third-party credentials stay on the server' }
  - { level: MUST, since: 2026-07-28, section: 'client/elicitation#error-handling', why: tool, asks: 'It copes with a user who declines or cancels' }
  - { level: MUST, section: 'client/sampling', official: [tools-call-sampling, input-required-result-basic-sampling], asks: 'A sampling request is well formed' }
  - { level: MUST, since: 2025-11-25, section: 'client/sampling#security-considerations', why: tool, asks: 'In sampling, each tool use gets its result, loops are bounded, and only declared features are used' }
  - { level: SHOULD, section: 'client/roots#security-considerations', why: inside, asks: 'It keeps within the client’s roots, and copes when they change' }

HTTP transport:
  - { level: SHOULD, since: 2025-03-26, until: 2025-11-25, section: 'basic/transports#security-warning', why: inside, asks: 'A local server listens only on localhost. Verdicts connects only to the address that it is given' }
  - { level: SHOULD, since: 2025-03-26, until: 2025-11-25, section: 'basic/transports#security-warning', why: judgement, asks: 'Connections are authenticated as the server’s use requires' }
  - { level: SHOULD, since: 2026-07-28, section: 'basic/transports/streamable-http', why: judgement, asks: 'The same two hold, and a new server does not take up HTTP+SSE, logging, sampling or roots, which are deprecated' }
  - { level: SHOULD, since: 2025-06-18, until: 2025-11-25, section: 'basic/transports#protocol-version-header', why: either, asks: 'With no version header and no session, it assumes 2025-03-26' }
  - { level: MUST, since: 2025-03-26, until: 2025-11-25, section: 'basic/transports#multiple-connections', why: event, asks: 'A notification goes on one stream only, which is that of the request that it is about' }
  - { level: SHOULD, since: 2025-11-25, until: 2025-11-25, section: 'basic/transports#resumability-and-redelivery', official: [server-sse-polling], asks: 'Before it closes a stream early it sends `retry`, and a resumed stream gets only its own messages' }
  - { level: SHOULD, since: 2025-03-26, until: 2025-11-25, section: 'basic/transports#sending-messages-to-the-server', why: tool, asks: 'A lost connection does not cancel its request' }
  - { level: MUST, since: 2026-07-28, section: 'basic/transports/streamable-http#server-behavior-for-custom-headers', official: [http-custom-header-server-validation], asks: '`Mcp-Param-*` headers are decoded, and compared with the arguments' }

Authorization:
  - { level: MUST, since: 2025-06-18, section: 'basic/authorization#token-handling', why: tokens, asks: 'A token that has expired, or is for another audience, is refused' }
  - { level: MUST, since: 2025-06-18, section: 'basic/authorization#token-handling', why: inside, asks: 'Tokens are stored safely, and never passed on to another service' }
  - { level: MUST, since: 2025-03-26, section: 'basic/authorization#error-handling', why: tokens, asks: 'Too narrow a scope gets 403 with a challenge, and a wider scope includes the narrower' }
  - { level: MUST, since: 2025-03-26, until: 2025-03-26, section: 'basic/authorization#authorization-flow', why: tokens, asks: 'As its own authorization server, it follows OAuth 2.1, with metadata, registration and bound third-party sessions' }
  - { level: MUST, since: 2025-06-18, section: 'basic/authorization#security-considerations', why: inside, asks: 'It follows OAuth 2.1’s security practice and, as a proxy, gets consent for each client' }
  - { level: SHOULD, since: 2025-03-26, section: 'basic#auth', why: inside, asks: 'Over stdio, credentials come from the environment' }
