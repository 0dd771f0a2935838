import * as pagefind from 'pagefind';

function checked<Response extends { errors: string[] }>(response: Response): Response {
  if (response.errors.length > 0) throw new Error(`Pagefind failed: ${response.errors.join('; ')}`);
  return response;
}

/** The index of Starlight's search. Pagefind makes it in a process of its own, which starts at once. */
export function pagefindIndex() {
  const opened = pagefind.createIndex().then((response) => checked(response).index as pagefind.PagefindIndex);
  let last: Promise<unknown> = opened;
  function enqueue(step: (index: pagefind.PagefindIndex) => Promise<{ errors: string[] }>) {
    last = last.then(async () => checked(await step(await opened)));
    // `write` passes on any error. A build that fails before it waits for that has an error of its own.
    last.catch(() => {});
    return last;
  }
  opened.catch(() => {});
  return {
    add: (sourcePath: string, content: string) =>
      void enqueue((index) => index.addHTMLFile({ sourcePath, content })),
    write: (outputPath: string) => enqueue((index) => index.writeFiles({ outputPath })),
    close: pagefind.close,
  };
}
