import type { Config } from '../model/config.ts';

const mix = (colour: string, other: string, share: number) =>
  `color-mix(in oklab, ${colour} ${share}%, ${other})`;

// A link keeps the accent's hue. Its lightness is limited, so that it has a contrast of 4.5:1 on any panel.
const linkOnLight = (colour: string) => `oklch(from ${colour} min(l, 0.48) min(c, 0.2) h)`;
const linkOnDark = (colour: string) => `oklch(from ${colour} max(l, 0.78) min(c, 0.12) h)`;

const theme = (name: string, low: string, middle: string, high: string) =>
  `:root[data-theme='${name}']{--sl-color-accent-low:${low};--sl-color-accent:${middle};--sl-color-accent-high:${high}}`;

/** CSS for Starlight's three accent shades. Links take the middle one in the light theme, and the high one in the dark. */
export function accentStyles({ accent, accentDark }: Config['colors']): string {
  const light = accent && linkOnLight(accent);
  const dark = (accentDark ?? accent) && linkOnDark(accentDark ?? mix(accent ?? '', 'white', 40));
  return [
    light && theme('light', mix(accent, 'white', 15), light, mix(light, 'black', 60)),
    dark && theme('dark', mix(dark, 'black', 35), mix(dark, 'black', 55), dark),
  ].join('');
}
