import type { HistoryPoint } from '../../model/history.ts';
import { escapeText, toHtml } from '../document/html.ts';
import { phrasing, type Drawing } from '../document/nodes.ts';
import { day, minute, timeOf } from '../parts/stamp.ts';
import { mark, verdictWords } from '../parts/verdict.ts';
import { count, tallyText, total } from '../parts/words.ts';

const mostBars = 120;
const sliver = 1.5;
const fewestSlots = 24;

/** A stacked bar for each run. It stretches to any width, so its labels are HTML and stay legible. */
export function trendChart(all: HistoryPoint[]): Drawing {
  const points = all.slice(-mostBars);
  const height = Math.max(1, ...points.map(({ counts }) => total(counts)));
  const slots = Math.max(points.length, fewestSlots);
  const bars = points.map((point, index) => {
    const { counts } = point;
    const present = verdictWords.filter((word) => counts[word] > 0);
    // One failure among thousands must still show, so each part starts with a sliver of its own.
    const scale = Math.max(0, (100 * total(counts)) / height - sliver * present.length) / total(counts);
    let top = 100;
    const parts = present.map((word) => {
      const size = sliver + counts[word] * scale;
      return `<path class="vd-${word}" d="M${index * 10} ${(top -= size).toFixed(1)}h8v${size.toFixed(1)}h-8"/>`;
    });
    return `<g><title>${timeOf(point, minute)}: ${tallyText(counts)}${point.stale ? ' (stale)' : ''}</title>${parts.join('')}</g>`;
  });
  const [first, last] = [points[0], points.at(-1)].map((point) => escapeText(day(point?.startedAt ?? '')));
  const label = `Scored scenarios in ${count(points.length, 'run')}, from ${first} to ${last}. The table below has the figures.`;
  const svg = `<svg role="img" aria-label="${label}" viewBox="0 0 ${slots * 10 - 2} 100" preserveAspectRatio="none">${bars.join('')}</svg>`;
  const key = toHtml(phrasing(verdictWords.map((word) => mark(word, word))));
  const axis = `<span class="vd-axis" aria-hidden="true" style="width:${((points.length / slots) * 100).toFixed(1)}%"><span>${first}</span><span>${last === first ? '' : last}</span></span>`;
  return {
    type: 'drawing',
    value: `<span class="vd-chart"><span class="vd-axis" aria-hidden="true">${count(height, 'scenario')}<span>${key}</span></span>${svg}${axis}</span>`,
  };
}
