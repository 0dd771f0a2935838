// Prints, as JSON, how one parser renders each example of the CommonMark specification.
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { tests } from 'commonmark-spec';
import { Parser } from 'htmlparser2';

// Each is set to be as close to CommonMark as its options allow.
const parsers = {
  commonmark: (lib, text) => new lib.HtmlRenderer().render(new lib.Parser().parse(text)),
  'markdown-it': (lib, text) => lib.default('commonmark').render(text),
  marked: (lib, text) => lib.marked(text, { gfm: false, headerIds: false, mangle: false }),
  micromark: (lib, text) => lib.micromark(text, { allowDangerousHtml: true, allowDangerousProtocol: true }),
  showdown: (lib, text) =>
    new lib.default.Converter({ noHeaderId: true, encodeEmails: false }).makeHtml(text),
};

/** HTML without what a browser ignores: how entities and empty elements are spelt, and space between blocks. */
function normalize(html) {
  let [out, inPre] = ['', false];
  const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const space = (text) => (inPre ? text : text.replace(/[ \t\n]+/g, ' '));
  new Parser({
    onopentag(name, attributes) {
      out += `<${[
        name,
        ...Object.entries(attributes)
          .map(([key, value]) => `${key}="${value}"`)
          .sort(),
      ].join(' ')}>`;
      inPre ||= name === 'pre';
    },
    onclosetag(name, isImplied) {
      if (!isImplied) out += `</${name}>`;
      inPre &&= name !== 'pre';
    },
    ontext: (text) => (out += space(escape(text))),
    oncomment: (text) => (out += `<!--${text}-->`),
    onprocessinginstruction: (_, text) => (out += `<${text}>`),
  }).end(html);
  return out
    .replace(/ ?(<\/?(?:p|h\d|[ou]l|li|blockquote|pre|[bh]r|div|table|t[rd])\b[^>]*>) ?/g, '$1')
    .trim();
}

const [name] = process.env.VERDICTS_TARGET.split('@');
const release = process.env.VERDICTS_RELEASE;
// Several releases of one package are installed under aliases, such as "marked-4.0.0": "npm:marked@4.0.0".
const alias = name === 'marked' ? `marked-${release}` : name;
const { version } = JSON.parse(readFileSync(findPackageJSON(alias, import.meta.url), 'utf8'));
if (version !== release)
  throw new Error(`${name} ${version} is installed, and the target is for ${release}.`);
const lib = await import(alias);

function difference(markdown, expected) {
  try {
    const actual = parsers[name](lib, markdown);
    if (normalize(actual) !== normalize(expected)) return `Expected:\n${expected}\nGot:\n${actual}`;
  } catch (error) {
    return `It threw: ${error.message}`;
  }
}

const results = tests.map(({ number, section, markdown, html }) => {
  // The specification prints a tab as an arrow.
  const detail = difference(markdown.replaceAll('→', '\t'), html.replaceAll('→', '\t'));
  const anchor = section.toLowerCase().replaceAll(' ', '-');
  return { id: `example-${number}`, section, anchor, same: !detail, detail };
});
console.log(JSON.stringify(results));
