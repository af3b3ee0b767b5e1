/** Verdicts in the gutter and the overview ruler. */

import {
  DecorationRangeBehavior,
  Disposable,
  OverviewRulerLane,
  Range,
  type TextEditorDecorationType,
  ThemeColor,
  window,
} from "vscode";
import type { Status } from "../server/protocol";
import { colourOf, icon, STATUSES } from "./icons";
import type { Mark, Marks } from "./marks";

export function showGutter(marks: Marks): Disposable {
  const looks = STATUSES.flatMap((status) =>
    [false, true].map((stale) => ({ status, stale, type: decoration(status, stale) })),
  );
  const draw = (): void => {
    for (const editor of window.visibleTextEditors) {
      const shown = onePerLine(marks.of(editor.document.uri));
      for (const { status, stale, type } of looks) {
        const starts = shown
          .filter((mark) => mark.status === status && mark.stale === stale)
          .map(({ range }) => new Range(range.start, range.start));
        editor.setDecorations(type, starts);
      }
    }
  };
  return Disposable.from(
    marks.onDidChange(draw),
    window.onDidChangeVisibleTextEditors(draw),
    ...looks.map(({ type }) => type),
  );
}

function decoration(status: Status, stale: boolean): TextEditorDecorationType {
  return window.createTextEditorDecorationType({
    light: { gutterIconPath: icon(status, stale, "light") },
    dark: { gutterIconPath: icon(status, stale, "dark") },
    gutterIconSize: "14px",
    overviewRulerColor: new ThemeColor(stale ? "ablato.stale" : colourOf(status)),
    overviewRulerLane: OverviewRulerLane.Left,
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
  });
}

/** Icons on one line would be drawn over each other. */
function onePerLine(marks: readonly Mark[]): Mark[] {
  const rank = (mark: Mark): number => STATUSES.indexOf(mark.status);
  const firstLast = marks.toSorted((a, b) => rank(b) - rank(a));
  return [...new Map(firstLast.map((mark) => [mark.range.start.line, mark])).values()];
}
