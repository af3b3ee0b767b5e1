/** The one way from the editor to a model: trust, then what the run needs, then progress. */

import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type SecretStorage, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { looksLikePrompt } from "../documents";
import { SetupError } from "../errors";
import { explainDistrust, textSetting } from "../host";
import type { Installer } from "../install/installer";
import { confirm, plain } from "../notify";
import type { Connection } from "../server/connection";
import { ask, type Job, type Needs } from "../server/protocol";
import type { ActiveRuns } from "./active";
import { enterKey } from "./keys";
import { chooseModel } from "./models";
import { runWithProgress } from "./progress";

export class Runner {
  constructor(
    private readonly connection: Connection,
    private readonly installer: Installer,
    private readonly runs: ActiveRuns,
    private readonly secrets: SecretStorage,
  ) {}

  async run(job: Job, uri: string, ...rest: unknown[]): Promise<void> {
    if (!workspace.isTrusted) {
      void explainDistrust();
      return;
    }
    const asked = await this.connection.client();
    const address = asked && (await ask(asked, "ablato.promptAt", uri, rest[0] ?? null));
    const client = address && (await this.saveInputs(address, job)) && (await this.prepare(address));
    if (client) await this.runs.track((run) => runWithProgress(client, job, [uri, ...rest], run));
  }

  /**
   * The server reads unsaved prompts and settings, but not a table or a log. A record must be of
   * what is on the disk. False to stop.
   */
  private async saveInputs(uri: string, job: Job): Promise<boolean> {
    const dirty = workspace.textDocuments.filter(
      (each) => each.isDirty && (job === "ablato.save" || !looksLikePrompt(each)),
    );
    const client = dirty.length ? await this.connection.client() : undefined;
    const files = (client && (await ask(client, "ablato.files", uri))) ?? [];
    const own = job === "ablato.save" ? [uri] : [];
    const read = new Set([...files, ...own].map((file) => Uri.parse(file).fsPath));
    const unsaved = dirty.filter((document) => read.has(document.uri.fsPath));
    if (unsaved.length === 0) return true;
    const names = unsaved.map((document) => path.basename(document.fileName)).join(" and ");
    const question = confirm(`The changes to ${names} count once saved.`, "Save and Go On");
    if (!(await this.runs.asking(question))) return false;
    return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
  }

  /** Meets one need at a time, since each answer can change the rest. */
  private async prepare(uri: string): Promise<LanguageClient | undefined> {
    let previous: Needs | undefined;
    for (;;) {
      const client = await this.connection.freshClient();
      const needs = client && (await ask(client, "ablato.needs", uri));
      if (!needs) return undefined;
      if (needs.model && !needs.key && needs.extras.length === 0) return client;
      // The last answer did not help, so let the run itself say what is wrong.
      if (isDeepStrictEqual(needs, previous)) return client;
      if (!(await this.meet(needs, previous !== undefined))) return undefined;
      previous = needs;
    }
  }

  private async meet({ model, key, extras }: Needs, isNewModel: boolean): Promise<boolean> {
    if (!model) return chooseModel();
    // Someone who has just chosen the model knows that it needs a key.
    if (key) return isNewModel ? enterKey(this.secrets, key) : this.offerKey(key, model);
    const program = this.connection.program;
    if (program?.extras) return this.installer.offerExtras(extras);
    throw new SetupError(
      `This run needs Ablato's extra "${extras.join('" and "')}". Add it to the Python ` +
        `environment of ${program?.command ?? "the server"}, then run Ablato: Restart Server.`,
    );
  }

  private async offerKey(variable: string, model: string): Promise<boolean> {
    const message = plain(`This run needs a key (${variable}).`);
    const others = model === textSetting("model") ? ["Choose Model"] : [];
    const choice = await window.showInformationMessage(message, "Set Key", ...others);
    if (choice === "Set Key") return enterKey(this.secrets, variable);
    return choice === "Choose Model" && chooseModel();
  }
}
