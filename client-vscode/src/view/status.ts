/** The status bar item, and the context keys that menus depend on. */

import { commands, Disposable, StatusBarAlignment, window, workspace } from "vscode";
import type { ActiveRuns } from "../run/active";
import type { Connection, ServerState } from "../server/connection";
import type { Mark, Marks } from "./marks";

type Look = readonly [text: string, tooltip: string, command: string];

const RUNNING: Look = ["$(sync~spin) Ablato: running", "Cancel the run", "ablato.cancelRun"];
const ASKING: Look = [
  "$(question) Ablato: waiting for your answer",
  "Show the question",
  "notifications.showList",
];
const UNTRUSTED: Look = [
  "$(shield) Ablato: restricted",
  "Trust this folder to run ablations",
  "workbench.trust.manage",
];
const UNAVAILABLE: Record<Exclude<ServerState, "ready">, Look> = {
  missing: ["$(cloud-download) Ablato: not installed", "Install", "ablato.restartServer"],
  starting: ["$(loading~spin) Ablato: starting", "Show the log", "ablato.showLog"],
  stopped: ["$(warning) Ablato: stopped", "Restart the server", "ablato.restartServer"],
};

export function showStatus(connection: Connection, runs: ActiveRuns, marks: Marks): Disposable {
  const item = window.createStatusBarItem("ablato.status", StatusBarAlignment.Right);
  item.name = "Ablato";
  const look = (shown: readonly Mark[]): Look => {
    if (connection.state !== "ready") return UNAVAILABLE[connection.state];
    if (runs.questions > 0) return ASKING;
    if (runs.working) return RUNNING;
    return workspace.isTrusted ? idle(shown) : UNTRUSTED;
  };
  const draw = (): void => {
    const document = window.activeTextEditor?.document;
    const promptActive = document !== undefined && connection.serves(document);
    void commands.executeCommand("setContext", "ablato.promptActive", promptActive);
    void commands.executeCommand("setContext", "ablato.running", runs.any);
    if (promptActive || runs.any) {
      [item.text, item.tooltip, item.command] = look(document ? marks.of(document.uri) : []);
      item.show();
    } else {
      item.hide();
    }
  };
  draw();
  return Disposable.from(
    item,
    connection.onDidChange(draw),
    connection.adopted.onDidChange(draw),
    runs.onDidChange(draw),
    marks.onDidChange(draw),
    window.onDidChangeActiveTextEditor(draw),
    workspace.onDidOpenTextDocument(draw),
    workspace.onDidChangeConfiguration(draw),
    workspace.onDidGrantWorkspaceTrust(draw),
  );
}

function idle(marks: readonly Mark[]): Look {
  if (marks.length === 0) return ["$(beaker) Ablato", "Run the ablation", "ablato.runAblation"];
  if (marks.some((mark) => mark.stale)) {
    return ["$(beaker) Ablato: stale", "Measure the edited text", "ablato.runAblation"];
  }
  if (marks.some((mark) => mark.partial)) {
    return ["$(beaker) Ablato: partial", "Go on with the run", "ablato.runAblation"];
  }
  return ["$(beaker) Ablato: measured", "See what can go", "ablato.panel.focus"];
}
