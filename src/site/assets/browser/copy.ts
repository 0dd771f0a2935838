import { all, element } from './dom.ts';

// Browsers offer the clipboard only over HTTPS and on localhost.
const canCopy = 'clipboard' in navigator;

const toast = element('p', { className: 'vd-toast', role: 'status' });
let timer: ReturnType<typeof setTimeout> | undefined;

function say(words: string): void {
  toast.textContent = words;
  clearTimeout(timer);
  timer = setTimeout(() => toast.replaceChildren(), 2500);
}

/** Copies text and says so. False where the browser cannot. */
export function copy(text: string | Promise<string>, done: string): boolean {
  if (!canCopy) return false;
  // Safari refuses to copy once the click is over, so text that is still loading is given as a promise.
  const blob = Promise.resolve(text).then((loaded) => new Blob([loaded], { type: 'text/plain' }));
  navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]).then(
    () => say(done),
    () => say('It could not be copied'),
  );
  return true;
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.text();
}

const copyButton = (words: string, text: () => string | Promise<string>) =>
  element(
    'button',
    { type: 'button', className: 'vd-copy', onclick: () => void copy(text(), 'Markdown copied') },
    words,
  );

export function addCopyButtons(): void {
  if (!canCopy) return;
  document.body.append(toast);
  const mirror = document.querySelector<HTMLLinkElement>('link[type="text/markdown"]');
  if (mirror)
    document
      .querySelector('main h1')
      ?.after(copyButton('Copy page as Markdown', () => fetchText(mirror.href)));
  for (const holder of all('.vd [data-copy]')) {
    // Without `site` in verdicts.yaml, only the browser knows the host.
    const markdown = holder.dataset.copy?.replaceAll('](/', `](${location.origin}/`) ?? '';
    holder.prepend(copyButton('Copy Markdown', () => markdown));
  }
}
