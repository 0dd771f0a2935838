import { on, once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ownFile } from '../../util/own-file.ts';
import { InputError } from '../../util/problem.ts';
import { shellEntry } from './open.ts';
import type { Job, PageJob } from './thread.ts';

/** Enough to keep the thread busy, and few enough to hold in memory. */
const pagesAhead = 64;

export const noSearchIndex = (cause?: string): InputError =>
  new InputError({
    message: `the search index could not be written${cause ? `: ${cause}` : ''}`,
    hint: 'Check that the disk has space, and the machine memory.',
  });

export type PageWriter = ReturnType<typeof startPageWriter>;

/** Starts the thread that finishes pages. It loads Starlight while this one loads the results. */
export function startPageWriter() {
  const worker = new Worker(ownFile('starlight/shell/thread.ts'), { workerData: shellEntry(), execArgv: [] });
  const written = on(worker, 'message', { close: ['exit'] });
  const ended = once(worker, 'exit');
  // An error is thrown where the thread is next waited for.
  ended.catch(() => {});
  // On Ctrl-C the thread must stop before its folder is deleted.
  const stop = () => worker.terminate();
  process.prependOnceListener('exit', stop);
  const send = (job: Job) => worker.postMessage(job);
  let sent = 0;
  return {
    send,
    async write(page: PageJob): Promise<void> {
      send(page);
      if (++sent > pagesAhead) await written.next();
      // Ctrl-C is only noticed between turns of the event loop.
      await setImmediate();
    },
    async finish(): Promise<void> {
      const [exitCode] = await ended.catch((error: Error) => {
        throw error.message.startsWith('Pagefind') ? noSearchIndex(error.message) : error;
      });
      // When Pagefind's process dies its client waits forever, and Node then ends the thread.
      if (exitCode !== 0) throw noSearchIndex();
    },
    async stop(): Promise<void> {
      process.off('exit', stop);
      await stop();
    },
  };
}
