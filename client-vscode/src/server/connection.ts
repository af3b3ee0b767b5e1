/** Keeps one server running, and in step with the settings, keys and trust. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { EventEmitter, type LogOutputChannel, type TextDocument, Uri, window, workspace } from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  ShowMessageRequest,
  State,
} from "vscode-languageclient/node";
import { looksLikePrompt } from "../documents";
import { SetupError } from "../errors";
import type { Installer } from "../install/installer";
import type { ServerProgram } from "../install/locate";
import { Queue } from "../queue";
import type { ActiveRuns } from "../run/active";
import type { Reviews } from "../view/review";
import type { Launch, Launcher } from "./launch";
import { additions, OFFER, type Offer, PARTS, REVIEW } from "./additions";
import { Adopted } from "./syncing";

export type ServerState = "missing" | "starting" | "ready" | "stopped";

export class Connection {
  state: ServerState = "starting";
  readonly adopted = new Adopted();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly queue = new Queue();
  private current?: { readonly client: LanguageClient; readonly launch: Launch };
  private restartAsked = false;
  private sentSettings?: object;

  constructor(
    private readonly launcher: Launcher,
    private readonly installer: Installer,
    private readonly runs: ActiveRuns,
    private readonly middleware: Middleware,
    private readonly reviews: Reviews,
    private readonly showOffer: (offer: Offer) => Promise<void>,
    private readonly log: LogOutputChannel,
  ) {}

  get program(): ServerProgram | undefined {
    return this.current?.launch.program;
  }

  serves(document: TextDocument): boolean {
    return this.adopted.has(document) || looksLikePrompt(document);
  }

  /**
   * Starts the server, or restarts it if its launch has changed, so that a burst of calls makes
   * one restart. False if that has to wait for a run to end.
   */
  sync(): Promise<boolean> {
    return this.queue.add(async () => {
      try {
        return await this.reconcile();
      } catch (error) {
        if (!this.current?.client.isRunning()) this.enter("stopped");
        throw error;
      }
    });
  }

  /** The client for something that the user asked for. Undefined if they decline to install. */
  async client(): Promise<LanguageClient | undefined> {
    await this.sync();
    if (this.state === "missing" && (await this.installer.offer())) await this.sync();
    return this.current?.client;
  }

  /** As `client`, but a new key or extra must be in force, even at the cost of another run. */
  async freshClient(): Promise<LanguageClient | undefined> {
    if (!(await this.sync()) && !(await this.endRuns())) return undefined;
    return this.client();
  }

  async restart(): Promise<void> {
    if (this.runs.any && !(await this.endRuns())) return;
    this.restartAsked = true;
    await this.client();
  }

  close(): Promise<void> {
    return this.queue.add(() => this.stop());
  }

  private async reconcile(): Promise<boolean> {
    await this.sendSettings();
    const launch = await this.launcher.describe();
    const unchanged = !this.restartAsked && isDeepStrictEqual(launch, this.current?.launch);
    if (unchanged && this.current?.client.isRunning()) return true;
    if (this.runs.any) return false;
    this.restartAsked = false;
    await this.stop();
    if (launch) await this.start(launch);
    else this.enter("missing");
    return true;
  }

  /** Part of every sync, so that a run can never overtake a new model or cap. */
  private async sendSettings(): Promise<void> {
    const client = this.current?.client;
    // After a crash the client starts the server again by itself.
    if (client?.state === State.Starting) await client.start();
    const settings = readSettings();
    if (!client?.isRunning() || isDeepStrictEqual(settings, this.sentSettings)) return;
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
    this.sentSettings = settings;
  }

  private async endRuns(): Promise<boolean> {
    const message = "Restart Ablato's server and cancel the run in progress?";
    const detail = "The replies so far stay stored.";
    if (!(await window.showWarningMessage(message, { modal: true, detail }, "Restart"))) {
      return false;
    }
    await this.runs.cancelAll();
    return true;
  }

  private async start(launch: Launch): Promise<void> {
    const client = this.createClient(launch);
    client.registerFeature(additions);
    client.onRequest(REVIEW, (proposal, withdrawal) =>
      this.runs.asking(this.reviews.show(proposal, withdrawal)),
    );
    client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
      const answer = await this.runs.asking(window.showInformationMessage(message, ...actions));
      return answer ?? null;
    });
    client.onNotification(OFFER, (offer) => void this.showOffer(offer));
    client.onNotification(PARTS, ({ uris }) => {
      for (const uri of uris) this.adopted.add(Uri.parse(uri));
    });
    client.onDidChangeState(({ newState }) => {
      // The client sets up its features just after it announces this.
      if (newState === State.Running) void client.start().then(() => this.adopted.serveWith(client));
      if (newState === State.Running) this.enter("ready");
      else this.enter(newState === State.Starting ? "starting" : "stopped");
    });
    try {
      await client.start();
    } catch {
      const cure = "See the log, or name another in ablato.serverPath.";
      const message = `Ablato's server (${launch.program.command}) did not start. ${cure}`;
      throw new SetupError(message, "ablato.serverPath");
    }
    this.current = { client, launch };
  }

  private createClient({ program, cwd, env, documents }: Launch): LanguageClient {
    // By default every line on standard error would be logged as an error.
    const relay = (input: Readable): void => {
      createInterface({ input }).on("line", (line) => this.log.info(line));
    };
    const server = { command: program.command, args: program.args, options: { cwd, env } };
    return new LanguageClient("ablato", "Ablato", server, {
      documentSelector: documents,
      initializationOptions: () => (this.sentSettings = readSettings()),
      middleware: this.middleware,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      stdioOptions: { stdout: relay, stderr: relay },
    });
  }

  private async stop(): Promise<void> {
    const client = this.current?.client;
    this.current = undefined;
    // A server that does not answer is killed, which is as good.
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.changed.fire();
  }
}

function readSettings(): object {
  // The server calls a model on save when told to, and leaves trust to us.
  const distrust = workspace.isTrusted ? {} : { checkOnSave: false };
  return { ablato: { ...workspace.getConfiguration().get<object>("ablato"), ...distrust } };
}
