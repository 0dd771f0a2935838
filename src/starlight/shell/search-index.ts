import * as pagefind from 'pagefind';

function checked<Response extends { errors: string[] }>(response: Response): Response {
  if (response.errors.length > 0) throw new Error(`Pagefind failed: ${response.errors.join('; ')}`);
  return response;
}

/** The index of Starlight's search. Pagefind makes it in a process of its own, which starts at once. */
export function searchIndex() {
  let queue = pagefind.createIndex().then((response) => checked(response).index as pagefind.PagefindIndex);
  return {
    add(sourcePath: string, content: string): void {
      queue = queue.then(async (index) => (checked(await index.addHTMLFile({ sourcePath, content })), index));
    },
    async write(outputPath: string): Promise<void> {
      checked(await (await queue).writeFiles({ outputPath }));
    },
    close: pagefind.close,
  };
}
