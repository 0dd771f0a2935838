import { subjectInterface } from '../../judge/interface/tested.ts';
import type { DecidingTest, SubjectInterface, SubjectItem } from '../../judge/interface/tested.ts';
import { itemKinds, type ItemKind } from '../../model/interface.ts';
import type { Report } from '../../model/report.ts';
import { memo } from '../../util/memo.ts';
import { safeName } from '../../util/names.ts';
import {
  aside,
  box,
  bullets,
  code,
  footnote,
  heading,
  joined,
  link,
  paragraph,
  strong,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { callout } from '../evidence/summary.ts';
import { generatedHref } from '../links.ts';
import { decidingTargets } from '../lookup.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { asOf } from '../parts/stamp.ts';
import { plainRow, table } from '../parts/table.ts';
import { caveatTags, targetIdLink, targetLink } from '../parts/target.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { allOf, brief, count } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { fieldsOf, fieldTable } from './parameters.ts';

const kinds: Record<ItemKind, { title: string; use: string; unused: string }> = {
  capability: { title: 'Capabilities', use: 'Tested', unused: 'not tested' },
  tool: { title: 'Tools', use: 'Called', unused: 'never called' },
  prompt: { title: 'Prompts', use: 'Requested', unused: 'never requested' },
  template: { title: 'Resource templates', use: 'Read', unused: 'never read' },
  resource: { title: 'Resources', use: 'Read', unused: 'never read' },
};

export const interfaceName = (subjectId: string): string => `interface/${safeName(subjectId)}`;

/** The interface of each subject that has one, by the subject's id. */
export const interfacesOf = memo((report: Report) => {
  const subjects = Map.groupBy(decidingTargets(report), ({ subject }) => subject.id);
  const found = new Map<string, SubjectInterface>();
  for (const [id, targets] of subjects) {
    const offered = subjectInterface(targets);
    if (offered) found.set(id, offered);
  }
  return found;
});

/** A line for each subject that has an interface page. */
export function interfaceList(context: ViewContext): Blocks {
  const lines = [...interfacesOf(context.report)].map(([id, offered]) => [
    link(generatedHref(context, interfaceName(id)), offered.subject.title),
    `: ${sizesText(offered)}`,
  ]);
  return bullets(lines);
}

export function sizesText({ items, unread = [], resourceCount = 0 }: SubjectInterface): string {
  const sizeOf = (kind: ItemKind) => items.filter((item) => item.kind === kind).length;
  const sizes = {
    tool: sizeOf('tool'),
    prompt: sizeOf('prompt'),
    'resource template': sizeOf('template'),
    resource: resourceCount,
  };
  const parts = [
    ...Object.entries(sizes).flatMap(([unit, size]) => (size > 0 ? count(size, unit) : [])),
    ...unread.map((kind) => `${kinds[kind].title.toLowerCase()} could not be listed`),
  ];
  return parts.join(', ') || 'nothing listed';
}

function testPhrase(context: ViewContext, test: DecidingTest): Inline {
  const { target, scenario, onRetry: retry } = test;
  return [
    verdictPhrase({ ...test, retry }, scenarioHref(context, target, scenario)),
    ' in ',
    code(brief(scenario)),
  ];
}

const usePhrase = (context: ViewContext, { kind, use }: SubjectItem): Inline =>
  use ? testPhrase(context, use) : unknown(kinds[kind].unused);

const onlyOnText = (context: ViewContext, { onlyOn }: SubjectItem): Inline =>
  onlyOn && ['Listed only on ', allOf(onlyOn, (id) => targetIdLink(context, id))];

/** Quoted, so that nobody takes the server's words for a verdict. */
const ownWords = (...texts: (string | undefined)[]): Blocks =>
  texts.some(Boolean) && {
    type: 'blockquote',
    children: texts.flatMap((text) => (text ? paragraph(brief(text)) : [])),
  };

function itemSection(context: ViewContext, item: SubjectItem): Blocks {
  const { kind, name, listing, annotations = {} } = item;
  const marks = Object.entries(annotations).map(([key, value]) =>
    code(brief(`${key}: ${JSON.stringify(value)}`)),
  );
  const tested = [
    item.use ? [`${kinds[kind].use}: `, usePhrase(context, item)] : usePhrase(context, item),
    listing && ['its listing: ', testPhrase(context, listing)],
    onlyOnText(context, item),
  ];
  return box({ class: 'vd-item' }, [
    heading(3, code(brief(name) || '""')),
    paragraph(joined(tested, ' · ')),
    ownWords(item.title, item.description),
    marks.length > 0 && footnote('Annotations: ', joined(marks, ', ')),
    fieldTable('Parameter', name, item.input),
    fieldTable('Output field', name, item.output),
  ]);
}

function kindSection(context: ViewContext, kind: ItemKind, items: SubjectItem[]): Blocks {
  const { title, use } = kinds[kind];
  const row = (item: SubjectItem) =>
    plainRow([code(brief(item.name) || '""'), aside(onlyOnText(context, item))], usePhrase(context, item));
  const isPlain = kind === 'capability' || kind === 'resource';
  return [
    heading(2, title),
    isPlain
      ? table('offers', title, ['Name', use], items.map(row))
      : items.map((item) => itemSection(context, item)),
  ];
}

function introduction(context: ViewContext, offered: SubjectInterface): Blocks {
  const { name, version, protocols, targets, unread = [] } = offered;
  return [
    bullets([
      [strong('Name'), ': ', name ? code(brief(name)) : unknown()],
      [strong('Version'), ': ', version ? code(brief(version)) : unknown()],
      [strong('Protocol versions seen'), ': ', allOf(protocols, (protocol) => brief(protocol))],
      [strong('Lists'), ': ', sizesText(offered)],
      [
        strong('Seen by'),
        ': ',
        allOf(targets, (target) => [targetLink(context, target), caveatTags(target)]),
        ', ',
        asOf(context, targets),
      ],
    ]),
    ownWords(offered.description),
    footnote(
      'Names, descriptions and annotations are the server’s own words. Only the verdicts come from tests, and each is the worst of the tests that used that item. A listing’s verdict leaves out unscored rules, which are on the evidence pages.',
    ),
    unread.map((kind) =>
      callout('warn', `${kinds[kind].title} may be missing.`, 'The list could not be read to its end.'),
    ),
  ];
}

const pagesBySubject = memo((context: ViewContext) => {
  const pages = (offered: SubjectInterface) =>
    pagesOf(
      itemKinds.flatMap((kind) => offered.items.filter((item) => item.kind === kind)),
      (items) => [
        introduction(context, offered),
        [...Map.groupBy(items, ({ kind }) => kind)].map(([kind, some]) => kindSection(context, kind, some)),
      ],
      ({ input, output }) => 1 + fieldsOf(input).length + fieldsOf(output).length,
    );
  return new Map([...interfacesOf(context.report)].map(([id, offered]) => [id, pages(offered)]));
});

export function interfacePages(context: ViewContext, subjectId: string): Pages {
  return (
    pagesBySubject(context).get(subjectId) ?? [() => paragraph('No interface is recorded for this subject.')]
  );
}
