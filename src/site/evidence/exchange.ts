import type { Exchange } from '../../model/facts.ts';
import { printable } from '../../util/printable.ts';
import { box, code, codeBlock, footnote, paragraph, strong, type Blocks } from '../document/nodes.ts';
import { brief, count } from '../parts/words.ts';

export const shapeNote = 'Content that may be private is shown only by its type.';

/** One side of an exchange as it was on the wire: first line and headers, if it was HTTP, and then the messages. */
function wireText(first: string | undefined, headers: Record<string, string> = {}, bodies: string[]): string {
  const head = [first, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  return printable([head.filter(Boolean).join('\n'), bodies.join('\n')].filter(Boolean).join('\n\n'));
}

/** The labelled texts of an exchange, in the order in which they are shown. */
export function exchangeParts(exchange: Exchange): { label: string; text: string; isCommand?: true }[] {
  const {
    httpMethod,
    requestHeaders,
    request,
    status,
    responseHeaders,
    responses,
    stderr = '',
    repeat = '',
  } = exchange;
  return [
    { label: 'Request', text: wireText(httpMethod, requestHeaders, request ? [request] : []) },
    {
      label: request || httpMethod ? 'Answer' : 'Received',
      text: wireText(status ? `HTTP ${status}` : undefined, responseHeaders, responses),
    },
    { label: 'End of its log', text: printable(stderr) },
    { label: 'To repeat it', text: printable(repeat), isCommand: true as const },
  ].filter(({ text }) => text !== '');
}

/** What came of a request, on one line. */
export function outcomeText({ status = 200, responses, ending }: Exchange): string {
  const answer = responses.at(-1)?.replace(/"jsonrpc":"2\.0",|,"jsonrpc":"2\.0"/, '');
  return [status >= 300 && `HTTP ${status}`, answer, ending].filter(Boolean).join(' ') || 'no message';
}

/** Returns a function that drops the exchanges that it has been given before, since checks often share them. */
export function repeatFilter(): (exchanges?: Exchange[]) => Exchange[] {
  const seen = new Set<string>();
  return (exchanges = []) =>
    exchanges.filter(({ place, file, ...rest }) => seen.size < seen.add(JSON.stringify(rest)).size);
}

function exchangeBlocks(exchange: Exchange): Blocks {
  const { title, place, ending, shapeOnly } = exchange;
  const parts = exchangeParts(exchange).map(({ label, text, isCommand }) => {
    const block = codeBlock(text, isCommand ? 'sh' : 'text');
    return [footnote(`${label}:`), block];
  });
  return [
    paragraph(
      strong(code(brief(title))),
      ending && ` ${brief(ending)}`,
      place && [' The fault is at ', code(brief(place)), '.'],
    ),
    parts,
    shapeOnly &&
      footnote(
        shapeNote,
        ' Where the target was run, ',
        code('verdicts explain'),
        ' names the file that has all of it.',
      ),
  ];
}

/** The requests behind a result. They are folded away unless `isOpen`. */
export function exchangeList(exchanges: Exchange[] | undefined, isOpen: boolean): Blocks {
  if (!exchanges?.length) return undefined;
  const summary = box({}, paragraph(count(exchanges.length, 'exchange')), 'summary');
  return box(
    { class: 'vd-exchanges', open: isOpen ? '' : undefined },
    [summary, exchanges.map(exchangeBlocks)],
    'details',
  );
}
