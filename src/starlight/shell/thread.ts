// The second thread of a build. It puts each page's body in Starlight's layout, writes the page, and indexes it.
import { on } from 'node:events';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { writeNew } from '../writer.ts';
import type { Frame, Layout } from './layout.ts';
import { pagefindIndex } from './search-index.ts';
import type * as Server from './server.ts';

export interface Destination {
  out: string;
  layout: Layout;
}

export interface PageJob {
  path: string;
  frame: Frame;
  isSearchable: boolean;
}

/** In this order: the destination, searchable pages, `index`, the other pages, `end`. */
export type Job = Destination | PageJob | 'index' | 'end';

enableCompileCache();
const port = parentPort as MessagePort;
const jobs = on(port, 'message') as AsyncIterableIterator<[Job]>;
const index = pagefindIndex();
const { renderPage } = await ((await import(workerData as string)) as typeof Server).loadLayout();
const [{ out, layout }] = (await jobs.next()).value as [Destination];

let indexed;
for await (const [job] of jobs) {
  if (job === 'end') break;
  if (job === 'index') indexed = index.write(join(out, 'pagefind'));
  else if ('frame' in job) {
    const html = await renderPage(layout, job.frame);
    if (writeNew(out, { path: job.path, text: () => html }) && job.isSearchable) index.add(job.path, html);
    port.postMessage('written');
  }
}
await indexed;
await index.close();
