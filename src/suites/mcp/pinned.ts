// The default version of the suite, and copies of its scenario lists, so that only `run` needs to install it.
// A test compares these lists with the package's own.

export const pinnedVersion = '0.2.0-alpha.12';

const names = (text: string) => text.trim().split(/\s+/);

export type Role = 'server' | 'client';
export type RequirementSets = Record<Role, { scored: string[]; unscored: string[] }>;

/** The scenarios that it runs for each protocol version. */
export const pinnedSets: Record<string, RequirementSets> = {
  '2025-11-25': {
    server: {
      scored: names(`
        server-initialize logging-set-level ping completion-complete tools-list tools-call-simple-text
        tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content
        tools-call-with-logging tools-call-error tools-call-with-progress tools-call-sampling
        tools-call-elicitation elicitation-sep1034-defaults server-sse-multiple-streams
        elicitation-sep1330-enums resources-list resources-read-text resources-read-binary
        resources-templates-read resources-subscribe resources-unsubscribe prompts-list prompts-get-simple
        prompts-get-with-args prompts-get-embedded-resource prompts-get-with-image dns-rebinding-protection
      `),
      unscored: names(`
        server-session-lifecycle json-schema-2020-12 server-sse-polling
      `),
    },
    client: {
      scored: names(`
        initialize tools_call elicitation-sep1034-client-defaults sse-retry auth/metadata-default
        auth/metadata-var1 auth/metadata-var2 auth/metadata-var3 auth/basic-cimd
        auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
        auth/scope-step-up auth/scope-retry-limit auth/token-endpoint-auth-basic
        auth/token-endpoint-auth-post auth/token-endpoint-auth-none auth/pre-registration
      `),
      unscored: names(`
        auth/client-credentials-jwt auth/client-credentials-basic auth/enterprise-managed-authorization
        auth/dpop auth/dpop-nonce auth/wif-jwt-bearer json-schema-2020-12-preservation
      `),
    },
  },
  '2026-07-28': {
    server: {
      scored: names(`
        server-stateless completion-complete tools-list tools-call-simple-text tools-call-image
        tools-call-audio tools-call-embedded-resource tools-call-mixed-content tools-call-error
        tools-call-with-progress server-sse-multiple-streams resources-list resources-read-text
        resources-read-binary resources-templates-read sep-2164-resource-not-found prompts-list
        prompts-get-simple prompts-get-with-args prompts-get-embedded-resource prompts-get-with-image
        dns-rebinding-protection caching input-required-result-basic-elicitation
        input-required-result-basic-sampling input-required-result-basic-list-roots
        input-required-result-request-state input-required-result-multiple-input-requests
        input-required-result-multi-round input-required-result-missing-input-response
        input-required-result-non-tool-request input-required-result-result-type
        input-required-result-unsupported-methods input-required-result-tampered-state
        input-required-result-capability-check input-required-result-ignore-extra-params
        input-required-result-validate-input
      `),
      unscored: names(`
        tasks-lifecycle tasks-capability-negotiation tasks-wire-fields tasks-request-state-removal
        tasks-mrtr-input tasks-request-headers tasks-dispatch-and-envelope tasks-status-notifications
        tasks-required-task-error tasks-mrtr-composition json-schema-2020-12 http-header-validation
        http-custom-header-server-validation
      `),
    },
    client: {
      scored: names(`
        tools_call request-metadata auth/metadata-default auth/metadata-var1 auth/metadata-var2
        auth/metadata-var3 auth/basic-cimd auth/scope-from-www-authenticate auth/scope-from-scopes-supported
        auth/scope-omitted-when-undefined auth/scope-step-up auth/scope-retry-limit
        auth/token-endpoint-auth-basic auth/token-endpoint-auth-post auth/token-endpoint-auth-none
        auth/pre-registration auth/resource-mismatch auth/offline-access-scope
        auth/offline-access-not-supported auth/authorization-server-migration auth/iss-supported
        auth/iss-not-advertised auth/iss-supported-missing auth/iss-wrong-issuer auth/iss-unexpected
        auth/iss-normalized auth/metadata-issuer-mismatch sep-2322-client-request-state
        http-standard-headers http-custom-headers http-invalid-tool-headers json-schema-ref-no-deref
      `),
      unscored: names(`
        auth/client-credentials-jwt auth/client-credentials-basic auth/enterprise-managed-authorization
        auth/dpop auth/dpop-nonce auth/wif-jwt-bearer json-schema-2020-12-preservation
      `),
    },
  },
};

/** Its scenarios that are in no set. */
export const pinnedOthers: Record<Role, string[]> = {
  server: names(`
    sep-2640-skills-directory sep-2640-skills-enumeration sep-2640-skills-manifest
  `),
  client: names(`
    auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback
    sep-2640-client-no-prefetch sep-2640-client-verify-digest sep-2640-client-verify-size
    sep-2640-client-verify-frontmatter
  `),
};
