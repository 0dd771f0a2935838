import type { Report } from '../../model/report.ts';
import { link, type Inline } from '../document/nodes.ts';
import { generatedHref } from '../links.ts';
import type { ViewContext } from '../types.ts';

const hasProtocol = ({ targets }: Report) => targets.some(({ protocol, control }) => protocol && !control);

export function pageTitles(report: Report) {
  return {
    index: report.title,
    changes: 'Changes in this preview',
    capabilities: 'Capability status',
    compatibility: hasProtocol(report) ? 'Protocol compatibility' : 'Scenario matrix',
    comparison: 'Comparison',
    interoperability: 'Interoperability',
    gaps: 'Known gaps',
    conformance: 'Conformance',
    baseline: 'Baseline',
    history: 'History',
    data: 'Data and badges',
  };
}

export type PageName = keyof ReturnType<typeof pageTitles>;

export function pageLink(context: ViewContext, name: PageName): Inline {
  return link(generatedHref(context, name), pageTitles(context.report)[name]);
}
