// The one script of every page. A page is complete without it.
import { addCopyButtons } from './browser/copy.ts';
import { addFilter } from './browser/filter.ts';
import { followPermalinks } from './browser/permalinks.ts';
import { extendSearch } from './browser/search.ts';
import { keepHeadsInView } from './browser/table-heads.ts';

addFilter();
followPermalinks();
extendSearch();
addCopyButtons();
keepHeadsInView();
