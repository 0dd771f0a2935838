import { all } from './dom.ts';

/**
 * In a frame that scrolls, CSS can only stick a table's head to the frame's top, which slides under the site's
 * bar as the page scrolls. This tells each such frame how much of it is covered.
 */
export function keepHeadsInView(): void {
  function update(): void {
    const bars = all('header.header, mobile-starlight-toc summary').map(
      (bar) => bar.getBoundingClientRect().bottom,
    );
    const covered = all('.vd-table').map((frame) => ({
      frame,
      pixels: Math.max(0, Math.max(0, ...bars) - frame.getBoundingClientRect().top - frame.clientTop),
    }));
    for (const { frame, pixels } of covered) {
      if (frame.getBoundingClientRect().bottom > 0) frame.style.setProperty('--vd-covered', `${pixels}px`);
    }
  }
  if (!document.querySelector('.vd-table')) return;
  for (const event of ['scroll', 'resize']) addEventListener(event, update, { passive: true });
}
