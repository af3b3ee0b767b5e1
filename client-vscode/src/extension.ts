/** Wires the parts together. No server starts until there is a prompt or a recording. */

import { readdirSync } from "node:fs";
import * as path from "node:path";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { paletteCommands } from "./commands";
import { looksLikePrompt, WORKSPACE_FILE } from "./documents";
import { openExample } from "./example";
import { PrivateEnvironment } from "./install/environment";
import { Installer } from "./install/installer";
import { showFailure } from "./notify";
import { ActiveRuns } from "./run/active";
import { showOffer } from "./run/offers";
import { hasRecordings } from "./run/recording";
import { Runner } from "./run/runner";
import type { Offer } from "./server/additions";
import { Connection } from "./server/connection";
import { Launcher } from "./server/launch";
import { createMiddleware } from "./server/middleware";
import { showGutter } from "./view/gutter";
import { Marks } from "./view/marks";
import { Pages } from "./view/pages";
import { Panel } from "./view/panel";
import { Reports } from "./view/report";
import { Reviews } from "./view/review";
import { showStatus } from "./view/status";

let closeServer: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const { secrets, globalState, subscriptions } = context;
  const log = window.createOutputChannel("Ablato", { log: true });
  const storage = context.globalStorageUri.fsPath;
  const bundled = context.asAbsolutePath("bundled");

  const guard =
    <Args extends unknown[]>(action: (...args: Args) => unknown) =>
    async (...args: Args): Promise<void> => {
      try {
        await action(...args);
      } catch (error) {
        log.error(String(error));
        void showFailure(error);
      }
    };

  const environment = new PrivateEnvironment(path.join(storage, "servers"), wheelIn(bundled));
  const installer = new Installer(environment, storage, globalState, log);
  const launcher = new Launcher(environment, storage, secrets, (line) => log.info(line));
  const runs = new ActiveRuns();
  const marks = new Marks();
  const pages = new Pages();
  const reviews = new Reviews(pages);
  const run = guard((...args: Parameters<Runner["run"]>) => runner.run(...args));
  const middleware = createMiddleware(marks, run);
  const offer = guard((each: Offer) => showOffer(each, secrets));
  const connection = new Connection(launcher, installer, runs, middleware, reviews, offer, log);
  const reports = new Reports(connection, marks, log);
  const runner: Runner = new Runner(connection, installer, runs, secrets);
  const panel = new Panel(connection, marks, runs);
  closeServer = () => connection.close();

  let wanted = false;
  const startForPrompt = guard(async () => {
    const prompts = workspace.textDocuments.filter(looksLikePrompt);
    for (const { uri } of prompts) connection.adopted.add(uri);
    if (wanted || !(prompts.length > 0 || (await hasRecordings()))) return;
    wanted = true;
    await connection.sync();
    if (connection.state === "missing" && (await installer.offerOnce())) await connection.sync();
  });
  const follow = guard(() => (wanted ? connection.sync() : startForPrompt()));

  const palette = paletteCommands({
    connection,
    runner,
    runs,
    pages,
    reviews,
    reports,
    secrets,
    memory: context.workspaceState,
    log,
    openExample: () => openExample(bundled, storage),
  });
  subscriptions.push(
    log,
    pages,
    reports,
    showGutter(marks),
    panel,
    ...Object.entries(panel.commands).map(([id, act]) => commands.registerCommand(id, guard(act))),
    showStatus(connection, runs, marks),
    ...Object.entries(palette).map(([id, action]) => commands.registerCommand(id, guard(action))),
    connection.onDidChange(() => {
      if (connection.state !== "ready") marks.clear();
    }),
    workspace.onDidOpenTextDocument(startForPrompt),
    workspace.onDidSaveTextDocument(({ fileName }) =>
      path.basename(fileName) === WORKSPACE_FILE ? follow() : startForPrompt(),
    ),
    workspace.onDidGrantWorkspaceTrust(follow),
    secrets.onDidChange(follow),
    workspace.onDidChangeConfiguration((change) => {
      if (["ablato", "http.proxy"].some((name) => change.affectsConfiguration(name))) void follow();
    }),
    runs.onDidChange(() => {
      // A restart may have been waiting for the last run. A crashed server restarts by itself.
      if (!runs.any && connection.state === "ready") void follow();
    }),
  );
  void startForPrompt();
  environment.removeSuperseded().catch((error: unknown) => log.warn(String(error)));
}

export async function deactivate(): Promise<void> {
  await closeServer?.();
}

function wheelIn(folder: string): string {
  const name = readdirSync(folder).find((file) => file.endsWith(".whl"));
  if (!name) throw new Error("This copy of the extension has no server. Build it with make vsix.");
  return path.join(folder, name);
}
