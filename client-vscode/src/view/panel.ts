/** The side bar: each prompt's lines by what to do, and the user's choice of those to cut. */

import {
  Disposable,
  EventEmitter,
  type TreeDataProvider,
  type TreeItem,
  TreeItemCheckboxState,
  Uri,
  window,
} from "vscode";
import type { ActiveRuns } from "../run/active";
import type { Connection } from "../server/connection";
import { ask, type Line, type Lines, type ListedPrompt, type Status } from "../server/protocol";
import type { Marks } from "./marks";
import { cutRow, groupRow, lineRow, promptRow, runRow } from "./panelRows";
import { reveal } from "./revealing";

/** The longest open group comes last, so that it hides no other. */
const ORDER: Status[] = ["needed", "broken", "untested", "can go", "unused"];
const PAUSE_MS = 600;
const FEW_PROMPTS = 3;

interface Row {
  readonly item: TreeItem;
  readonly children?: () => Row[] | Promise<Row[]>;
  /** Of a line that can be ticked. */
  readonly key?: string;
}

export class Panel implements TreeDataProvider<Row>, Disposable {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView("ablato.panel", { treeDataProvider: this });
  /** Only where the user has overruled the suggestion. */
  private readonly ticks = new Map<string, boolean>();
  private readonly listeners: Disposable;
  private timer?: NodeJS.Timeout;

  readonly commands: Record<string, (...args: never[]) => unknown> = {
    "ablato.refreshPanel": () => this.changed.fire(undefined),
    "ablato.revealLine": (address: string, { place, text }: Line) =>
      reveal(this.connection, address, place, text),
  };

  constructor(
    private readonly connection: Connection,
    marks: Marks,
    runs: ActiveRuns,
  ) {
    const refreshSoon = (): void => {
      clearTimeout(this.timer);
      if (this.view.visible) this.timer = setTimeout(() => this.changed.fire(undefined), PAUSE_MS);
    };
    this.listeners = Disposable.from(
      marks.onDidChange(() => connection.state === "ready" && refreshSoon()),
      runs.onDidChange(() => runs.any || refreshSoon()),
      this.view.onDidChangeVisibility(refreshSoon),
      this.view.onDidChangeCheckboxState(({ items }) => {
        for (const [{ key }, state] of items) {
          if (key) this.ticks.set(key, state === TreeItemCheckboxState.Checked);
        }
        this.changed.fire(undefined);
      }),
    );
  }

  getTreeItem(row: Row): TreeItem {
    return row.item;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row) return (await row.children?.()) ?? [];
    const client = await this.connection.client();
    const prompts = (client && (await ask(client, "ablato.prompts"))) ?? [];
    const active = window.activeTextEditor?.document.uri.fsPath;
    const isActive = ({ address }: ListedPrompt) => Uri.parse(address).fsPath === active;
    return [...prompts.filter(isActive), ...prompts.filter((x) => !isActive(x))].map((prompt) => {
      const isOpen = prompts.length <= FEW_PROMPTS || isActive(prompt) || prompt.isRecording;
      return { item: promptRow(prompt, isOpen), children: () => this.rowsOf(prompt.address) };
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    Disposable.from(this.listeners, this.view, this.changed).dispose();
  }

  private async rowsOf(address: string): Promise<Row[]> {
    const client = await this.connection.client();
    const all = client && (await ask(client, "ablato.lines", address));
    if (!all) return [];
    const keyOf = ({ position, text }: Line): string => `${address} ${position} ${text}`;
    const isTicked = (line: Line): boolean =>
      line.mayGo && (this.ticks.get(keyOf(line)) ?? line.isSuggested);
    const groups = ORDER.flatMap((status): Row[] => {
      const lines = all.lines.filter((line) => line.status === status);
      const children = () =>
        lines.map((line) => ({ item: lineRow(address, line, isTicked(line)), key: keyOf(line) }));
      return lines.length ? [{ item: groupRow(address, status, lines, all), children }] : [];
    });
    const ticked = all.lines.filter(isTicked);
    return [{ item: needsRun(all) ? runRow(address, all) : cutRow(address, ticked, all) }, ...groups];
  }
}

function needsRun({ scope, isStale, isPartial, needsRecording }: Lines): boolean {
  return !scope || needsRecording || isStale || isPartial;
}
