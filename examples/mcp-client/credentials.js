import {
  ClientCredentialsProvider,
  CrossAppAccessProvider,
  DpopSession,
  PrivateKeyJwtProvider,
  requestJwtAuthorizationGrant,
} from '@modelcontextprotocol/client';
import { HeadlessSignIn } from './sign-in.js';

// The suite expects this exact URL. Nobody hosts it, so it is offered only where it is not fetched.
const METADATA_URL = 'https://conformance-test.local/client-metadata.json';

/** Sets the client up as its operator would, with the kind of credentials that the scenario issues. */
export function chooseAuthProvider({ scenario, context }) {
  const { client_id: clientId, client_secret: clientSecret, issuer } = context;
  const registration = { clientId, clientSecret, expectedIssuer: issuer };
  switch (scenario) {
    case 'auth/basic-cimd':
      return new HeadlessSignIn({ clientMetadataUrl: METADATA_URL });
    case 'auth/pre-registration':
      return new HeadlessSignIn({ client: { client_id: clientId, client_secret: clientSecret, issuer } });
    case 'auth/dpop':
    case 'auth/dpop-nonce':
      return new HeadlessSignIn({ dpopSession: DpopSession.create() });
    case 'auth/client-credentials-basic':
      return new ClientCredentialsProvider(registration);
    case 'auth/client-credentials-jwt':
      return new PrivateKeyJwtProvider({
        ...registration,
        privateKey: context.private_key_pem,
        algorithm: context.signing_algorithm ?? 'ES256',
      });
    case 'auth/enterprise-managed-authorization':
      return new CrossAppAccessProvider({
        ...registration,
        assertion: (target) => grantFromIdp(context, target),
      });
    case 'auth/wif-jwt-bearer':
      return workloadIdentity(context);
    default:
      return new HeadlessSignIn({});
  }
}

async function grantFromIdp(context, { authorizationServerUrl, resourceUrl, scope }) {
  const { jwtAuthGrant } = await requestJwtAuthorizationGrant({
    tokenEndpoint: context.idp_token_endpoint,
    idToken: context.idp_id_token,
    clientId: context.idp_client_id,
    audience: authorizationServerUrl,
    resource: resourceUrl,
    scope,
  });
  return jwtAuthGrant;
}

/** Trades the workload's own JWT for a token (RFC 7523). The SDK has no ready provider for this grant. */
function workloadIdentity({ client_id, issuer, valid_jwt }) {
  const grant_type = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
  let saved;
  return {
    clientMetadata: { redirect_uris: [], grant_types: [grant_type] },
    clientInformation: () => ({ client_id, issuer }),
    tokens: () => saved,
    saveTokens: (tokens) => void (saved = tokens),
    prepareTokenRequest: (scope) =>
      new URLSearchParams({ grant_type, assertion: valid_jwt, ...(scope && { scope }) }),
  };
}
