import { AsyncLocalStorage } from 'node:async_hooks';
import http from 'node:http';

/**
 * The suite lets a scenario that has timed out run on, and its requests would pass for the next scenario's.
 * This holds them back. Call the result, before any `await`, as each scenario begins.
 */
export function holdStragglers(): () => void {
  const turn = new AsyncLocalStorage<number>();
  let latest = 0;
  const isOver = () => (turn.getStore() ?? latest) < latest;

  const { fetch } = globalThis;
  globalThis.fetch = (...args) => (isOver() ? new Promise(() => undefined) : fetch(...args));
  const { request } = http;
  http.request = ((...args: Parameters<typeof request>) => {
    if (isOver()) throw new Error('The scenario has ended.');
    return request(...args);
  }) as typeof request;
  return () => turn.enterWith(++latest);
}
