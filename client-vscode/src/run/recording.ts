/** Records the user's app in a terminal, where its output and Ctrl-C work as ever. */

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { type Memento, window, workspace } from "vscode";
import { explainDistrust, workspaceFolders } from "../host";
import type { Connection } from "../server/connection";

const LAST_COMMAND = "recordedCommand";

/** The command is always typed by the user, and never read from a workspace's file. */
export async function recordApp(connection: Connection, memory: Memento): Promise<void> {
  if (!workspace.isTrusted) return explainDistrust();
  const command = await window.showInputBox({
    title: "Record the prompts that your app sends",
    prompt: "The command that starts it, or its tests.",
    placeHolder: "python app.py",
    value: memory.get<string>(LAST_COMMAND),
    ignoreFocusOut: true,
  });
  const program = command?.trim() && (await connection.client()) && connection.program;
  if (!program) return;
  await memory.update(LAST_COMMAND, command);
  // Last on the PATH, so that the server's own Python does not run the app.
  const PATH = [process.env.PATH, path.dirname(program.command)].join(path.delimiter);
  const terminal = window.createTerminal({ name: "Ablato: record", env: { PATH } });
  terminal.show();
  terminal.sendText(`ablato record -- ${command}`);
}

/** Whether the store or a committed record has a recording of this workspace. */
export async function hasRecordings(): Promise<boolean> {
  const isInside = (one: string, other: string) => !path.relative(other, one).startsWith("..");
  const related = (root: string) =>
    workspaceFolders().some((folder) => isInside(folder, root) || isInside(root, folder));
  if (recordedWorkspaces().some(related)) return true;
  const records = await workspace.findFiles("**/*@recording*.ablato.json", undefined, 1);
  return records.length > 0;
}

function recordedWorkspaces(): string[] {
  const { ABLATO_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  const bySystem: Record<string, string | undefined> = {
    win32: LOCALAPPDATA,
    darwin: path.join(homedir(), "Library/Application Support"),
  };
  const data = bySystem[process.platform] ?? XDG_DATA_HOME ?? path.join(homedir(), ".local/share");
  try {
    const list = path.join(ABLATO_HOME ?? path.join(data, "ablato"), "recorded.txt");
    return readFileSync(list, "utf8").split(/\r?\n/).filter(Boolean);
  } catch {
    return [];
  }
}
