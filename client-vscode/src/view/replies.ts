/** The baseline reply beside the ablation's, in the diff editor. */

import { commands, MarkdownString, type Uri, window } from "vscode";
import type { LanguageClient, Position } from "vscode-languageclient/node";
import { tell } from "../notify";
import { ask, type Replies } from "../server/protocol";
import type { Pages } from "./pages";

export const COMPARE_REPLIES = "ablato.compareReplies";
const SHOW_REPORT = "ablato.showReport";
const LONGEST_TURN = 1500;
const CONTROL = "Control: two replies with the line. What differs here is noise";

/** Apart from the server's Markdown, which quotes replies and so is never trusted. */
export function hoverLinks(uri: string, { line, character }: Position): MarkdownString {
  const replies = target(COMPARE_REPLIES, uri, { line, character });
  const links = `[Open the conversation and both replies](${replies}) · [All figures](${target(SHOW_REPORT, uri, { line, character })})`;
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

interface Comparison {
  /** Such as "line 4 and its twin, line 9". */
  readonly removed: string;
  readonly pairs: Replies[];
}

export class Comparisons {
  /** By the page on the right. */
  private readonly open = new Map<string, Comparison>();

  constructor(private readonly pages: Pages) {}

  async show(client: LanguageClient, uri: string, position: Position): Promise<void> {
    const replies = await ask(client, "ablato.replies", uri, position);
    if (!replies) {
      tell("There are no replies to compare here. Put the cursor on a measured segment.");
      return;
    }
    const twins = replies.twins.length ? ` and its twin, line ${replies.twins.join(", ")}` : "";
    const removed = `line ${position.line + 1}${twins}`;
    await this.draw(replies, { removed, pairs: [replies, ...replies.others] });
  }

  async showAnother(page: Uri): Promise<void> {
    const comparison = this.open.get(page.toString());
    const rows = (comparison?.pairs ?? []).map((pair) => {
      const description = pair.baseline === pair.ablation ? "the same reply" : "";
      return { label: pair.scenario, description, pair };
    });
    const choice = await window.showQuickPick(rows, { title: "Compare the replies to…" });
    if (choice && comparison) await this.draw(choice.pair, comparison);
  }

  private async draw(pair: Replies, comparison: Comparison): Promise<void> {
    const { scenario, baseline, ablation, control, conversation } = pair;
    const both = comparison.removed.includes("twin") ? ". Both were removed" : "";
    const said = conversation.map(({ role, text }) => `${role}: ${shortened(text)}`);
    const page = (reply: string, again: string): string =>
      [`─ ${scenario}`, ...said, `─ The reply with (-) and without (+) ${comparison.removed}${both}`]
        .concat(reply, control === null ? [] : [`─ ${CONTROL}`, again])
        .join("\n\n");
    const right = this.pages.add("Without the segment", page(ablation, control ?? ""));
    this.open.set(right.toString(), comparison);
    await commands.executeCommand(
      "vscode.diff",
      this.pages.add("With the segment", page(baseline, baseline)),
      right,
      `With ↔ without ${comparison.removed}`,
    );
  }
}

function shortened(text: string): string {
  return text.length > LONGEST_TURN ? `${text.slice(0, LONGEST_TURN)}…` : text.trim();
}
