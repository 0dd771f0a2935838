// The one script of every page. A page is complete without it.
import { addCopyButtons } from './browser/copy.ts';
import { all } from './browser/dom.ts';
import { addFilter } from './browser/filter.ts';
import { warnIfLapsed } from './browser/lapsed.ts';
import { followPermalinks } from './browser/permalinks.ts';
import { extendSearch } from './browser/search.ts';
import { keepHeadsInView } from './browser/table-heads.ts';

warnIfLapsed();
addFilter();
followPermalinks();
extendSearch();
addCopyButtons();
keepHeadsInView();

const matrices = all('[data-explore]');
if (matrices.length > 0) void import('./explore/index.ts').then(({ explore }) => explore(matrices));
