/** The palette's commands. Their ids differ from the server's, which the client also registers. */

import {
  type LogOutputChannel,
  type Memento,
  type SecretStorage,
  type Uri,
  window,
  workspace,
} from "vscode";
import { type LanguageClient, type Position, Range } from "vscode-languageclient/node";
import { SETTINGS_SUFFIX } from "./documents";
import { SetupError } from "./errors";
import type { ActiveRuns } from "./run/active";
import { chooseKey } from "./run/keys";
import { chooseModel } from "./run/models";
import { recordApp } from "./run/recording";
import type { Runner } from "./run/runner";
import type { Connection } from "./server/connection";
import { ask, type Job } from "./server/protocol";
import type { Pages } from "./view/pages";
import { previewMessages } from "./view/preview";
import { COMPARE_REPLIES, Comparisons } from "./view/replies";
import type { Reports } from "./view/report";
import type { Reviews } from "./view/review";

interface Parts {
  readonly connection: Connection;
  readonly runner: Runner;
  readonly runs: ActiveRuns;
  readonly pages: Pages;
  readonly reviews: Reviews;
  readonly reports: Reports;
  readonly secrets: SecretStorage;
  readonly memory: Memento;
  readonly log: LogOutputChannel;
  readonly openExample: () => Promise<Uri>;
}

export function paletteCommands(parts: Parts): Record<string, (...args: never[]) => unknown> {
  const { connection, runner, runs, pages, reviews, reports, secrets, log, openExample } = parts;
  const comparisons = new Comparisons(pages);
  const selection = () => activeSelection(connection);
  /** The address of the prompt at the cursor. */
  const onPrompt = async (act: (address: string, client: LanguageClient) => Promise<unknown>) => {
    await leaveSettings();
    const [uri, range] = selection();
    const client = await connection.client();
    const address = client && (await ask(client, "ablato.promptAt", uri, range));
    if (address) await act(address, client);
  };
  const job = (name: Job) => () => onPrompt((address) => runner.run(name, address));
  return {
    "ablato.runAblation": job("ablato.run"),
    "ablato.measureFile": () => {
      const uri = window.activeTextEditor?.document.uri;
      if (uri) connection.adopted.add(uri);
      return job("ablato.run")();
    },
    "ablato.recordApp": () => recordApp(connection, parts.memory),
    "ablato.remeasureSegment": () => runner.run("ablato.run", ...selection()),
    "ablato.prunePrompt": job("ablato.prune"),
    "ablato.suggestScenarios": job("ablato.suggest"),
    "ablato.showReport": async (uri?: unknown, position?: Position) => {
      if (typeof uri !== "string") return onPrompt((address) => reports.show(address));
      const client = await connection.client();
      const address = client && (await ask(client, "ablato.promptAt", uri, position ?? null));
      if (address) await reports.show(address);
    },
    "ablato.saveRecord": job("ablato.save"),
    "ablato.otherScenario": (page: Uri) => comparisons.showAnother(page),
    "ablato.applyProposal": (page: Uri) => reviews.decide(page, true),
    "ablato.discardProposal": (page: Uri) => reviews.decide(page, false),
    "ablato.cancelRun": () => runs.cancelAll(),
    "ablato.chooseModel": chooseModel,
    "ablato.setKey": () => chooseKey(secrets),
    "ablato.insertScenarios": () =>
      onPrompt((address, client) => ask(client, "ablato.addScenarios", address)),
    "ablato.previewMessages": () =>
      onPrompt((address, client) => previewMessages(client, pages, address)),
    [COMPARE_REPLIES]: async (uri?: string, position?: Position) => {
      if (!uri || !position) [uri, { start: position }] = selection();
      const client = await connection.client();
      if (client) await comparisons.show(client, uri, position);
    },
    "ablato.restartServer": () => connection.restart(),
    "ablato.showLog": () => log.show(),
    "ablato.openExample": openExample,
    "ablato.runExample": async () => runner.run("ablato.run", (await openExample()).toString()),
  };
}

function activeSelection(connection: Connection): [uri: string, range: Range] {
  const editor = window.activeTextEditor;
  if (!editor || !connection.serves(editor.document)) {
    throw new SetupError("Open a prompt first, or use Ablato: Measure This File on any text.");
  }
  const { start, end } = editor.selection;
  const range = Range.create(start.line, start.character, end.line, end.character);
  return [editor.document.uri.toString(), range];
}

/** From a settings file, goes to the prompt beside it. */
async function leaveSettings(): Promise<void> {
  const active = window.activeTextEditor?.document.uri;
  if (active?.path.endsWith(SETTINGS_SUFFIX)) {
    const prompt = active.with({ path: active.path.slice(0, -SETTINGS_SUFFIX.length) });
    await window.showTextDocument(await workspace.openTextDocument(prompt));
  }
}
