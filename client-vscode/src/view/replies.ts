/** The baseline reply beside the ablation's, in the diff editor. */

import { commands, MarkdownString, type Uri, window } from "vscode";
import type { LanguageClient, Position } from "vscode-languageclient/node";
import { tell } from "../notify";
import { ask, type Replies } from "../server/protocol";
import type { Pages } from "./pages";

export const COMPARE_REPLIES = "ablato.compareReplies";
const SHOW_REPORT = "ablato.showReport";
const PAIR = "With the line (-) and without it (+)";
const CONTROL = "Control: two replies with the line. What differs here is noise";

/** Apart from the server's Markdown, which quotes replies and so is never trusted. */
export function hoverLinks(uri: string, { line, character }: Position): MarkdownString {
  const replies = target(COMPARE_REPLIES, uri, { line, character });
  const links = `[Compare replies](${replies}) · [All figures](${target(SHOW_REPORT, uri, { line, character })})`;
  const text = new MarkdownString(links);
  text.isTrusted = { enabledCommands: [COMPARE_REPLIES, SHOW_REPORT] };
  return text;
}

function target(command: string, ...args: unknown[]): string {
  // VS Code decodes the query twice, and a bracket in a file's name would end the link.
  const json = JSON.stringify(args).replace(
    /[%()]/g,
    (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
  );
  return `command:${command}?${encodeURIComponent(json)}`;
}

export class Comparisons {
  /** By the page on the right. */
  private readonly open = new Map<string, { line: number; pairs: Replies[] }>();

  constructor(private readonly pages: Pages) {}

  async show(client: LanguageClient, uri: string, position: Position): Promise<void> {
    const replies = await ask(client, "ablato.replies", uri, position);
    if (replies) await this.draw(replies, [replies, ...replies.others], position.line + 1);
    else tell("There are no replies to compare here. Put the cursor on a measured segment.");
  }

  async showAnother(page: Uri): Promise<void> {
    const { line = 0, pairs = [] } = this.open.get(page.toString()) ?? {};
    const rows = pairs.map((pair) => {
      const description = pair.baseline === pair.ablation ? "the same reply" : "";
      return { label: pair.scenario, description, pair };
    });
    const choice = await window.showQuickPick(rows, { title: "Compare the replies to…" });
    if (choice) await this.draw(choice.pair, pairs, line);
  }

  private async draw(pair: Replies, pairs: Replies[], line: number): Promise<void> {
    const { scenario, baseline, ablation, control } = pair;
    const page = (reply: string, again: string): string =>
      [`─ Asked: ${scenario}`, `─ ${PAIR}`, reply]
        .concat(control === null ? [] : [`─ ${CONTROL}`, again])
        .join("\n\n");
    const right = this.pages.add("Without the segment", page(ablation, control ?? ""));
    this.open.set(right.toString(), { line, pairs });
    await commands.executeCommand(
      "vscode.diff",
      this.pages.add("With the segment", page(baseline, baseline)),
      right,
      `With ↔ without line ${line}`,
    );
  }
}
