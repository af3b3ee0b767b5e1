/** What each row of the panel says. */

import { ThemeColor, ThemeIcon, TreeItem, TreeItemCheckboxState, TreeItemCollapsibleState } from "vscode";
import type { Line, Lines, ListedPrompt, Status } from "../server/protocol";
import { icon } from "./icons";

const { Collapsed, Expanded } = TreeItemCollapsibleState;

export function promptRow({ name, address, isRecording }: ListedPrompt, isOpen: boolean): TreeItem {
  const item = new TreeItem(name, isOpen ? Expanded : Collapsed);
  return Object.assign(item, { id: address, iconPath: new ThemeIcon(isRecording ? "record" : "file") });
}

export function runRow(address: string, { scope, isPartial, needsRecording }: Lines): TreeItem {
  if (needsRecording) {
    const command = { command: "ablato.recordApp", title: "Record" };
    return Object.assign(new TreeItem("Record again"), { command, iconPath: new ThemeIcon("record") });
  }
  const [label, description] = !scope
    ? ["Run ablation", "not measured yet"]
    : isPartial
      ? ["Go on", "the run is partial"]
      : ["Run again", "the verdicts are stale"];
  const command = { command: "ablato.run", title: label, arguments: [address] };
  return Object.assign(new TreeItem(label), { description, command, iconPath: new ThemeIcon("play") });
}

export function cutRow(address: string, ticked: readonly Line[], all: Lines): TreeItem {
  if (ticked.length === 0) return Object.assign(new TreeItem(""), { description: "Tick the lines to cut" });
  const segments = ticked.map(({ position, text }) => ({ position, text }));
  return Object.assign(new TreeItem(`Cut ${count(ticked.length, "line")}…`), {
    description: `saves ${size(ticked, all)}`,
    tooltip: `Tries the shorter prompt, and shows a diff. It saves ${size(ticked, all)}.`,
    iconPath: new ThemeIcon("play", new ThemeColor("ablato.ignored")),
    command: { command: "ablato.prune", title: "Cut", arguments: [address, { segments }] },
  });
}

export function groupRow(address: string, status: Status, lines: readonly Line[], all: Lines): TreeItem {
  const isOpen = status === "broken" || lines.some((line) => line.isSuggested);
  return Object.assign(new TreeItem(`${lines.length} ${status}`, isOpen ? Expanded : Collapsed), {
    id: `${address} ${status}`,
    description: size(lines, all),
    tooltip: `${size(lines, all)}, without a cache. Measured on ${all.scope ?? ""}.`,
    iconPath: { light: icon(status, all.isStale, "light"), dark: icon(status, all.isStale, "dark") },
  });
}

export function lineRow(address: string, line: Line, isTicked: boolean): TreeItem {
  const { Checked, Unchecked } = TreeItemCheckboxState;
  const guard = line.isGuard ? "\nA guard: it is there for the rare case." : "";
  return Object.assign(new TreeItem(line.isGuard && line.mayGo ? `guard: ${line.text}` : line.text), {
    description: line.place === "–" ? "found in no one place" : line.place.replace(/^\d+$/, "line $&"),
    tooltip: `${line.text}\n${count(line.tokens, "token")}.${guard}`,
    checkboxState: line.mayGo ? (isTicked ? Checked : Unchecked) : undefined,
    command: { command: "ablato.revealLine", title: "Show", arguments: [address, line] },
  });
}

function size(lines: readonly Line[], all: Lines): string {
  return [count(tokensOf(lines), "token"), ...cost(lines, all)].join(" · ");
}

/** Empty where the price is unknown. */
function cost(lines: readonly Line[], { dollarsAToken }: Lines): string[] {
  const dollars = 1000 * tokensOf(lines) * (dollarsAToken ?? 0);
  return dollars ? [`$${dollars < 0.1 ? dollars.toPrecision(1) : dollars.toFixed(2)}/1k calls`] : [];
}

function tokensOf(lines: readonly Line[]): number {
  return lines.reduce((sum, line) => sum + line.tokens, 0);
}

function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
