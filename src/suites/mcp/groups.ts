// The first that fits.
const groups: [RegExp, string][] = [
  [/^auth\/(?:iss-|metadata-issuer)/, 'Authorization: issuer'],
  [/^auth\/(?:scope-|offline-access)/, 'Authorization: scopes'],
  [/^auth\/(?:metadata-|resource-|authorization-server|2025-)/, 'Authorization: discovery'],
  [/^auth\/(?:basic-cimd|pre-registration|token-endpoint)/, 'Authorization: client identity'],
  [/^auth\//, 'Authorization: extensions'],
  [/^authorization-/, 'Authorization server'],
  [/^(?:(?:server-)?initialize|ping|server-stateless|request-metadata)$/, 'Lifecycle'],
  [/^input-required-|^sep-2322-/, 'Input requests'],
  [/^elicitation-/, 'Elicitation'],
  [/^tools[-_]|^json-schema-/, 'Tools'],
  [/^resources-|^sep-2164-/, 'Resources'],
  [/^prompts-/, 'Prompts'],
  [/^tasks-/, 'Tasks'],
  [/^sep-2640-/, 'Skills'],
  [/^(?:server-)?sse-|^http-|^dns-|^server-session-/, 'HTTP transport'],
  [/^(?:logging-|completion-|caching)/, 'Utilities'],
];

/** The area that a scenario is listed under. */
export function groupOf(scenario: string): string {
  return groups.find(([pattern]) => pattern.test(scenario))?.[1] ?? 'Other';
}
