import { randomUUID } from 'node:crypto';

// Nothing listens here: the client reads the redirect instead of following it.
const REDIRECT_URL = 'http://127.0.0.1:8765/callback';

/** The authorization code flow, kept in memory, for an authorization server that approves without a person. */
export class HeadlessSignIn {
  redirectUrl = REDIRECT_URL;
  clientMetadata = {
    client_name: 'example-client',
    redirect_uris: [REDIRECT_URL],
    grant_types: ['authorization_code', 'refresh_token'],
  };
  /** The query of the latest redirect, for the transport's `finishAuth`. */
  callback;
  #saved;

  constructor({ client, clientMetadataUrl, dpopSession }) {
    this.#saved = { client };
    this.clientMetadataUrl = clientMetadataUrl;
    this.dpop = () => dpopSession;
  }

  state = () => (this.#saved.state = randomUUID());
  clientInformation = () => this.#saved.client;
  saveClientInformation = (client) => void (this.#saved.client = client);
  tokens = () => this.#saved.tokens;
  saveCodeVerifier = (verifier) => void (this.#saved.verifier = verifier);
  codeVerifier = () => this.#saved.verifier;
  discoveryState = () => this.#saved.discovery;
  saveDiscoveryState = (discovery) => void (this.#saved.discovery = discovery);

  saveTokens(tokens) {
    this.#saved.tokens = tokens;
    // The next sign-in discovers afresh, in case the resource has moved to another authorization server.
    this.invalidateCredentials('discovery');
  }

  invalidateCredentials(scope) {
    if (scope === 'all') this.#saved = {};
    else this.#saved[scope] = undefined;
  }

  async redirectToAuthorization(url) {
    const response = await fetch(url, { redirect: 'manual' });
    const location = response.headers.get('location');
    if (!location)
      throw new Error(`The authorization endpoint answered ${response.status} with no redirect.`);
    const { searchParams } = new URL(location);
    if (searchParams.get('state') !== this.#saved.state) throw new Error('The redirect has the wrong state.');
    this.callback = searchParams;
  }
}
