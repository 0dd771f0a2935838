import { mark, type Rule } from './known-values.ts';
import { isSecretName, looksRandom } from '../../util/recognise-secrets.ts';
import { urlCredentials } from './secrets.ts';

/** How the tokens of well-known services start. A name may start so too, as `sk-learn-…` does. */
const prefixes = `
  gh[pousr]_ github_pat_ gl(?:pat|dt|rt|cbt|ptt|sa)[-_] glc_ npm_ pypi-AgE xox[abeoprs]- xapp- [sr]k_(?:live|test)_ whsec_
  sk- gsk_ xai- hf_ r8_ pplx- AIza GOCSPX- ya29\\. SG\\. shp(?:at|ss|ca|pa)_ lin_api_ ntn_ figd_ ops_ey hv[sbr]\\. dapi
  dckr_pat_ dop_v1_ sbp_ sntry[su]_ tskey- vc[pikar]_ ATATT AGE-SECRET-KEY-
`;
const serviceToken = new RegExp(
  `(?<![A-Za-z0-9])(?:${prefixes.trim().split(/\s+/).join('|')})([\\w-]{16,}(?:\\.[\\w-]{20,})*)`,
  'g',
);

/** Secrets that show what they are by their own shape. */
const shapes: Rule[] = [
  [urlCredentials, `://${mark}@`],
  // A user name alone is public, as in ssh://git@host, unless it is a token.
  [/:\/\/([^\s/:?#"'<>$@]{12,256})@/g, (match, user = '') => (looksRandom(user) ? `://${mark}@` : match)],
  [serviceToken, (match, body = '') => (looksRandom(body) ? mark : match)],
  [/\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,4000}\.[\w-]{8,}\.[\w-]*)/g, mark],
  [/(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g, `$1${mark}`],
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----[^]*?(?:-----END [A-Z ]{0,30}-----|$)/g, mark],
];

/** Secrets that follow a label. `isValue` decides whether what follows is one, and `inQuery` does so in a URL. */
function labelled(isValue: (value: string) => boolean, inQuery = isValue): Rule[] {
  const scheme = /\b((?:Bearer|DPoP)[ _]|Authorization\\?["']?: ?\\?["']?\w+ )([\w.~+/-]+=*)/gi;
  return [
    [scheme, (match, label, value = '') => (isValue(value) ? label + mark : match)],
    [
      /([?&]([\w-]{1,40})=)([^\s&"'<>\\$[\]]+)/g,
      (match, label, name = '', value = '') =>
        (name === 'code' || isSecretName(name)) && inQuery(value) ? label + mark : match,
    ],
    [
      // The label is found from its sign backwards, which is quick in text that has none.
      /(?:=|: ?)(?<=([\w-]{2,40})\\?["']?(?:=|: ?))(\\?["']?)([\w.~+/-]{8,}=*)/g,
      (match, name = '', _, value = '') =>
        isLabel(name, value) && isValue(value) ? match.slice(0, -value.length) + mark : match,
    ],
  ];
}

/** Short words such as "key" and "pass" label much else in messages, so their value must look like a token. */
const isLabel = (name: string, value: string) =>
  isSecretName(name) && (/token|secret|passw|api|session/i.test(name) || looksRandom(value, 16));

/** Unlike the word in "Bearer authentication", a credential is long, or has a digit. */
const mayBeCredential = (value: string) => value.length >= (/\d/.test(value) ? 8 : 24) || looksRandom(value);

export const tokensInText: Rule[] = [...shapes, ...labelled(mayBeCredential, () => true)];

/** A test may well be named "rejects Bearer invalid-token-1". */
export const tokensInNames: Rule[] = [...shapes, ...labelled((value) => looksRandom(value))];
