import { SAXParser } from 'sax';
import { oneLine } from '../../util/printable.ts';
import { InputError, type Place } from '../../util/problem.ts';
import { maxDepth } from './files.ts';
import type { ReportFile } from './reports.ts';

export type Attributes = Record<string, string | undefined>;

interface XmlVisitor {
  open(name: string, attributes: Attributes, place: () => Place): void;
  text(text: string): void;
  comment(text: string): void;
  close(): void;
}

const chunkBytes = 2 ** 20;
// Runners copy control characters and bare ampersands from a test's output, and shells change the encoding.
const harmless = /^Invalid character (?:entity|in entity)|^(?:Invalid )?XML declaration/;
const finished = 'Check that this is the report, and that the runner finished writing it.';

/** Walks through a well-formed document. No entity but XML's own is expanded, and nothing is loaded. */
export function visitXml({ file, bytes, text }: ReportFile, visitor: XmlVisitor): void {
  const parser = new SAXParser(true, {
    strictEntities: true,
    multipleDocuments: true,
    maxBufferLength: Infinity,
  });
  const place = () => ({ file, line: parser.line + 1, column: Math.max(parser.column, 1) });
  function fail(message: string, hint = finished): never {
    throw new InputError({ ...place(), message, hint });
  }
  let hasRoot = false;
  let isAtEnd = false;

  parser.onerror = ({ message }) => {
    if (harmless.test(message)) return void parser.resume();
    const cause = isAtEnd ? 'the file is cut off' : oneLine(message.split('\n')[0] ?? '', 200);
    fail(`not well-formed XML: ${cause}`);
  };
  parser.ondoctype = (doctype) => {
    if (doctype.includes('<!ENTITY'))
      fail('entities are declared here, and none is ever loaded', 'Remove the DOCTYPE.');
  };
  parser.onopentag = ({ name, attributes }) => {
    if (parser.tags.length > maxDepth) fail(`nested more than ${maxDepth} levels deep`);
    hasRoot = true;
    visitor.open(name, attributes, place);
  };
  parser.ontext = parser.oncdata = visitor.text;
  parser.oncomment = visitor.comment;
  parser.onclosetag = visitor.close;

  for (let start = 0; start < bytes.length; start += chunkBytes)
    parser.write(bytes.subarray(start, start + chunkBytes));
  if (!hasRoot && text()) fail('not well-formed XML: the file ends before its first element');
  isAtEnd = true;
  parser.close();
}
