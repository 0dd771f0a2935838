/** `secretKey`, `secret-key` and `SECRET_KEY` all give `SECRET_KEY`. */
const inCapitals = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z]+/g, '_')
    .replace(/^_|_$/g, '')
    .toUpperCase();

/** These mean a secret even inside a longer word, as in PGPASSWORD. */
const secretStem =
  /TOKEN(?!I[SZ])|SECRET(?!AR)|PASS(?:WORD|WD|WORT|PHRASE|CODE)|CREDENTIAL|AUTHORIZATION|COOKIE|WEBHOOK|(?<!XDG_)SESSION_?ID|(?:API|ACCESS|PRIV(?:ATE)?|AUTH|SIGNING|LICEN[CS]E|MASTER|APP|SSH|CRYPTION|DEPLOY)KEY/;
const secretWord =
  '(?:^|_)(?:KEYS?|(?!BY|COM|\\w*ASK)[A-Z]*PASS|(?!OLD)[A-Z]*PWD?|PAT|AUTH|DSN|JWT|BEARER|CREDS?|PSK|SALT|PEPPER|SIG|SIGNATURE|HMAC|T?OTP|PIN)';
const holdsSecretWord = new RegExp(`${secretWord}(?:_|$)`);
const endsInSecretWord = new RegExp(`${secretWord}S?$`);

/** A name that ends so holds a setting, even if it is about a secret. */
const setting =
  /(?:^|_)(?:FILE|PATH|DIR|FOLDER|ROOT|SOCK|MODE|TYPE|NAME|USER|USERNAME|METHOD|PROVIDER|ENDPOINT|HOST|PORT|ISSUER|AUDIENCE|SCOPES?|SCHEME|REGION|VERSION|TTL|TIMEOUT|LENGTH|LIMIT|ENABLED)$/;
const harmless =
  /^(?:PWD|GIT_CONFIG_KEY|MAX_\w+|(?:NO|WITH|WITHOUT|SKIP|USE|ENABLE|DISABLE|REQUIRE)_\w+)$|(?:CACHE|SORT|PRIMARY|PARTITION|FOREIGN|PUBLIC|PROJECT)_KEY$|(?:AUTH|AUTHORIZATION|TOKEN)_UR[LI]$/;

export const isSettingName = (name: string): boolean => setting.test(inCapitals(name));

/** Whether a variable, header or flag of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = inCapitals(name);
  // `--pass-with-no-tests` takes no password, and API_KEY_STAGING is a key.
  const byWord = name.startsWith('-') ? endsInSecretWord : holdsSecretWord;
  return (secretStem.test(words) || byWord.test(words)) && !setting.test(words) && !harmless.test(words);
}

/** Names such as `getUserById`, `Base64Encoder` and `20261104` have few breaks, and one short number at most. */
function isRandomRun(run: string): boolean {
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const numbers = run.match(/\d+/g) ?? [];
  const maxDigits = pieces.length > 1 ? 4 : 8;
  return (
    run.length < 2.6 * pieces.length ||
    numbers.length > 1 ||
    numbers.some(({ length }) => length > maxDigits) ||
    pieces.some(({ length }) => length > 20)
  );
}

/** Whether a value has a part that no one would type as a name, as a generated token has. */
export function looksRandom(value: string, minLength = 12): boolean {
  return value.length >= minLength && (value.match(/[A-Za-z0-9]{8,}/g) ?? []).some(isRandomRun);
}

/** Names under which a random value is public. */
const identifier =
  /(?:SHA|COMMIT|REV|REVISION|REF|HASH|DIGEST|ID|BRANCH|TAG|IMAGE|HOSTNAME|SEED|BATCH|DATE|TIME)S?$|^(?:GITHUB|RUNNER|CI|NPM|VERDICTS)_/;

/** Whether a variable with a name that we do not know holds a token, to judge by its value. */
export function holdsToken(name: string, value: string): boolean {
  const isToken = /^[A-Za-z0-9][\w+/=.~-]*$/.test(value) && /[A-Za-z]/.test(value) && looksRandom(value, 16);
  return isToken && !identifier.test(inCapitals(name)) && !isSettingName(name);
}
