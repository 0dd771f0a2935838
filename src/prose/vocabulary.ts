/** Words that state a result when they are all that a cell or list item says. */
export const statusWords = [
  ...['pass', 'passed', 'passes', 'passing', 'fail', 'failed', 'fails', 'failing', 'blocked', 'skipped'],
  ...['not yet', 'partial', 'partially'],
  ...['expected failure', 'supported', 'unsupported', 'implemented', 'unimplemented', 'built'],
  ...['available', 'available now', 'unavailable', 'conformant', 'compliant', 'compatible', 'incompatible'],
  ...['verified', 'validated', 'tested', 'untested', 'works', 'working', 'full support', 'partial support'],
];

/** Marks that state a result wherever they stand in a cell or list item. */
export const statusMarks = [
  '✅',
  '✔',
  '✓',
  '☑',
  '❌',
  '❎',
  '✖',
  '✗',
  '✘',
  '🟢',
  '🟡',
  '🟠',
  '🔴',
  '⛔',
  '🚫',
  ':white_check_mark:',
  ':heavy_check_mark:',
  ':x:',
];

const number = String.raw`(?<![\w./:#-])(?:\d[\d,]*(?:\.\d+)?|zero)`;
const whole = String.raw`(?<![\w./:#-])(?:\d[\d,]*|zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`;
const kindsOf = String.raw`(?:(?:scored|unscored|required|conformance|server|client|unit|official|mcp|spec|test)\s+){0,3}`;
const unit = String.raw`${kindsOf}(?:scenarios?|tests?|checks?|examples|requirements|rules|assertions|vectors|(?:test\s+)?cases?)\b`;
const outcome = String.raw`(?:pass(?:ed|es|ing)?|fail(?:ed|s|ing|ures?)?|blocked|skipped)\b`;
const ratio = String.raw`${number}\s*(?:/|(?:out\s+)?of(?:\s+the)?)\s*\d[\d,]*`;
const percentage = String.raw`${number}\s*(?:%|per\s?cent\b)`;
// "3 failed attempts" is ordinary prose: a bare tally ends, or goes on with a unit or a linking word.
const tallyEnd = String.raw`(?=\s*(?:$|[^\w\s]|\d|${unit}|(?:and|on|in|at|of|out|with|for|against)\b))`;
const notACount = String.raw`(?<!\b(?:step|attempt|version|http|status|code|port|line|node|job|run|build)\s)`;

export const tallyPatterns = [
  String.raw`${ratio}\s+(?:${unit}|${outcome})`,
  String.raw`${number}\s+${unit}\s+(?:(?:are|were|is|was|have|now|all)\s+){0,2}${outcome}`,
  String.raw`${notACount}${whole}\s+(?:pass(?:ed|ing)|fail(?:ed|ing|ures)|blocked|skipped)\b${tallyEnd}`,
  String.raw`\b(?:pass|fail)(?:e[sd]|s|ing)?\s+(?:all\s+)?(?:${ratio}|${number}\s+${unit})`,
  String.raw`\b(?:passed|failed|passing|failing|blocked|skipped)\s*[:=]\s*\d+${tallyEnd}`,
  String.raw`${number}\s*%\s+(?:of\s+(?:the\s+)?${unit}\s+)?(?:${outcome}|conforman(?:t|ce)|complian(?:t|ce))`,
  String.raw`${number}\s+pass,\s+\d+\s+fail\b`,
  String.raw`\b(?:conformance|${unit})\s*:\s*(?:${ratio}|\d+\s*%)`,
  String.raw`\b(?:pass\s+rate|(?:conformance|compliance)(?:\s+(?:rate|score))?)\s*(?:of|is|:)\s*\d[\d.]*\s*%?`,
  String.raw`\b(?:scor(?:e[sd]?|ing)|pass(?:e[sd]|ing))(?:\s*:|\s+(?:of|is|was|now|about|over|only)\b)*\s*(?:${ratio}|${percentage})`,
  String.raw`${percentage}\s+(?:of|on)\s+(?!cases\b)(?:the\s+|all\s+)?(?:[\w-]+\s+)?(?:${unit}|(?:suite|spec|specification)\b)`,
];

/** After "is", these say that a feature works, wherever the sentence then ends or only says where or when. */
export const predicates = ['supported', 'implemented', 'working', 'passing'];

/** Completes "Sampling is …". "Is implemented in Rust" and "these options are supported:" state no result. */
export const predicatePattern = (anyPredicate: string): string =>
  String.raw`\b(?:is|are|it['’]s)\s+(?:(?:now|also|all|already|currently|partially|partly|${wholly})\s+){0,3}${anyPredicate}(?=\s*(?:$|[.,;!)—]|(?:since|as\s+of|too|today|now|and|but|out\s+of)\b)|(?<=supported)\s+(?:in|on|over|for|from|across)\b)`;

const wholly = String.raw`(?:fully|completely|entirely|100\s*%)`;
const conformant = String.raw`(?:[\w.-]+[\s-]){0,2}?(?:conformant|compliant)\b`;
const fewWords = String.raw`(?:[\w@/.,'’-]+\s+){0,5}?`;

export const assertionPatterns = [
  String.raw`\b(?:is|are|it['’]s|we['’]re)\s+(?:(?:now|also|an?|${wholly})\s+){0,3}(?!not\b|non-)${conformant}`,
  String.raw`\b${wholly}[\s-]+${conformant}`,
  String.raw`\bpass(?:es|ed)?\s+(?:all|every|each)\s+(?:of\s+)?(?:the\s+|its\s+|our\s+)?${unit}`,
  String.raw`\bpass(?:es|ed)\s+the\s+${fewWords}(?:conformance|compliance|test)\s+(?:suite|tests)\b`,
  String.raw`\bpass(?:es|ed)\s+(?:mcp\s+)?conformance\b`,
  String.raw`\b(?:all|every)\s+(?:of\s+)?(?:the\s+|our\s+)?${unit}\s+(?:(?:are|is|have|has|now)\s+){0,2}(?:pass(?:es|ed|ing)?|green)\b`,
  String.raw`\b(?:conforms|complies)\s+(?:fully\s+)?(?:to|with)\s+the\s+${fewWords}(?:spec|specification|protocol|standard)\b`,
  String.raw`\b${wholly}\s+(?:implements|supports)\b`,
  String.raw`\b(?:we|(?:the|this|our)\s+(?:server|client|sdk|library|implementation))\s+(?:(?:now|also)\s+)?supports?\b(?![^.]*:)`,
  String.raw`\b(?:implements|supports)\s+(?:the\s+(?:whole|entire|full|complete)|all\s+of\s+the)\s+${fewWords}(?:spec|specification|protocol|standard)\b`,
  String.raw`\b(?:has|have|with|offers|provides)\s+(?:full|complete)\s+support\s+for\b`,
];

/** Right before a tally or an assertion, these make it a condition or a limit. */
export const conditions =
  /(?:\b(?:(?:if|unless)(?:\s+[\w-]+){0,3}|when|whenever|until|once|after|(?:retry|retries|allows?)\s+up\s+to|at\s+most|at\s+least|more\s+than|any(?:\s+[\w-]+\s+that)?|(?:check|confirm)\s+that)|(?:^|[.!?]\s+)an?\s+[\w-]+\s+that)\s+$/i;

/** Earlier in a clause, these make what follows a condition, a demand or a denial, and so no assertion. */
export const hedges =
  /\b(?:if|when|whenever|whether|how|until|unless|once|before|not|never|no|must|should|would|cannot|ensure|sure|means?|verify|only)\b[^.,;:!?]*$|\bto\s+$/i;

/** A sentence that starts so is a condition or a definition throughout: "An SDK that passes it is conformant." */
export const conditionalStart =
  /(?:^|[.!?:]\s+)(?:if|unless|provided|assuming|as\s+long\s+as|(?:an?|any|every)\s+(?:[\w-]+\s+){1,3}(?:that|which|whose)|(?:when|whenever|once)\b(?:[^.!?]|\.\S)*,\s+(?:an?|any))\b(?:[^.!?]|\.\S)*$/i;

/** Later in a sentence, these make an assertion a condition or a question. */
export const conditionalEnd = /^[^.!]*\?|^[^.,;!]*\b(?:if|iff|unless|when|once|provided|as\s+long\s+as)\b/i;
