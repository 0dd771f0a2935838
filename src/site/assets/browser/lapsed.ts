import { element } from './dom.ts';

/** Says so on a page whose verdicts have outlived the Report's `validUntil`, since a site may never be rebuilt. */
export function warnIfLapsed(): void {
  const time = document.querySelector<HTMLMetaElement>('meta[name="verdicts-valid-until"]')?.content;
  // Of a host site's own pages, those that use a directive have a Markdown mirror.
  const hasVerdicts = document.querySelector('link[type="text/markdown"]');
  if (!time || !hasVerdicts || Date.now() < Date.parse(time)) return;
  const notice = element(
    'p',
    { className: 'vd-lapsed', role: 'alert' },
    element('strong', {}, `These verdicts lapsed on ${time.slice(0, 10)}.`),
    ' A result has passed its age limit, or a baseline entry has expired, since this page was built.',
    ' Do not rely on what it shows as passed or as expected.',
  );
  document.querySelector('.sl-markdown-content')?.prepend(notice);
}
