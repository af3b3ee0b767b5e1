/** A shape for each verdict, so that none is told by colour alone. */

import { Uri } from "vscode";
import { contributes } from "../../package.json";

/** Paths on a 16-pixel square. Where segments share a line, the earliest here takes the gutter. */
const SHAPES = {
  harmful: '<path d="M4 4l8 8M12 4l-8 8" stroke-width="2.4"/>',
  ignored: '<circle cx="8" cy="8" r="4.8"/><path d="M4.6 11.4l6.8-6.8"/>',
  redundant: '<path d="M3.5 6h9M3.5 10h9" stroke-width="2"/>',
  critical: '<path d="M8 2.5L13.5 8 8 13.5 2.5 8z" fill="currentColor"/>',
  high: '<path d="M8 3.5l4.8 8.5H3.2z" fill="currentColor"/>',
  contextual:
    '<circle cx="8" cy="8" r="4.8"/><path d="M8 3.2a4.8 4.8 0 000 9.6z" fill="currentColor"/>',
  low: '<circle cx="8" cy="8" r="2" fill="currentColor"/>',
  inconclusive: '<path d="M5.3 5.7a2.7 2.7 0 114 2.4C8.4 8.6 8 9 8 10M8 13v.1"/>',
  unused: '<circle cx="8" cy="8" r="4.8"/>',
  untested: '<path d="M3.5 6V3.5H6M10 3.5h2.5V6M12.5 10v2.5H10M6 12.5H3.5V10"/>',
};

export type Verdict = keyof typeof SHAPES;
export const VERDICTS = Object.keys(SHAPES) as Verdict[];

/** A stale icon is dimmed and has a dotted underline. An image cannot use a theme's colour. */
export function icon(verdict: Verdict, stale: boolean, theme: "light" | "dark"): Uri {
  const colour = contributes.colors.find(({ id }) => id === `ablato.${verdict}`)?.defaults[theme];
  const drawing = stale
    ? `<g opacity=".5" transform="translate(1.6) scale(.8)">${SHAPES[verdict]}</g>` +
      '<path d="M4 14h.1M8 14h.1M12 14h.1"/>'
    : SHAPES[verdict];
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" viewBox="0 0 16 16" ` +
    `color="${colour ?? "gray"}" fill="none" stroke="currentColor" stroke-width="1.5" ` +
    `stroke-linecap="round" stroke-linejoin="round">${drawing}</svg>`;
  return Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`);
}
