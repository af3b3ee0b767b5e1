/** A shape for each status, so that none is told by colour alone. */

import { Uri } from "vscode";
import { contributes } from "../../package.json";
import type { Status } from "../server/protocol";

/** Paths on a 16-pixel square. Where segments share a line, the earliest here takes the gutter. */
const SHAPES: Record<Status, string> = {
  broken: '<path d="M4 4l8 8M12 4l-8 8" stroke-width="2.2"/>',
  needed: '<path d="M3 8.5l3.3 3.3L13 4.5" stroke-width="2.2"/>',
  "can go":
    '<circle cx="4" cy="4.5" r="2"/><circle cx="4" cy="11.5" r="2"/>' +
    '<path d="M5.7 5.7L14 12M5.7 10.3L14 4"/>',
  unused: '<circle cx="8" cy="8" r="3.6"/>',
  untested: '<path d="M6 6.2a2 2 0 113 1.7C8.3 8.4 8 8.7 8 9.5M8 12v.1" stroke-width="1.2"/>',
};
const COLOURS: Record<Status, string> = {
  broken: "harmful",
  needed: "critical",
  "can go": "ignored",
  unused: "unused",
  untested: "untested",
};

export const STATUSES = Object.keys(SHAPES) as Status[];

export function colourOf(status: Status): string {
  return `ablato.${COLOURS[status]}`;
}

/** A stale icon is dimmed and has a dotted underline. An image cannot use a theme's colour. */
export function icon(status: Status, stale: boolean, theme: "light" | "dark"): Uri {
  const colour = contributes.colors.find(({ id }) => id === colourOf(status))?.defaults[theme];
  const drawing = stale
    ? `<g opacity=".5" transform="translate(1.6) scale(.8)">${SHAPES[status]}</g>` +
      '<path d="M4 14h.1M8 14h.1M12 14h.1"/>'
    : SHAPES[status];
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" viewBox="0 0 16 16" ` +
    `color="${colour ?? "gray"}" fill="none" stroke="currentColor" stroke-width="1.5" ` +
    `stroke-linecap="round" stroke-linejoin="round">${drawing}</svg>`;
  return Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`);
}
