/** The report, in a panel beside its prompt. */

import { posix } from "node:path";
import {
  Disposable,
  type LogOutputChannel,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { Connection } from "../server/connection";
import { ask } from "../server/protocol";
import type { Marks } from "./marks";
import { reveal } from "./revealing";

export class Reports implements Disposable {
  private readonly panels = new Map<string, WebviewPanel>();
  private readonly listeners: Disposable;

  constructor(
    private readonly connection: Connection,
    marks: Marks,
    log: LogOutputChannel,
  ) {
    // Any file may hold a part of any prompt.
    const follow = (): void => {
      for (const address of this.panels.keys()) {
        this.refresh(address).catch((error: unknown) => log.warn(String(error)));
      }
    };
    this.listeners = Disposable.from(
      // Stale verdicts come at every keystroke, and a new page would lose the reader's place.
      marks.onDidChange((uri) => {
        if (uri && marks.of(uri).some((mark) => !mark.stale && mark.isFinal)) follow();
      }),
      workspace.onDidSaveTextDocument(({ uri }) => {
        if (marks.of(uri).length > 0) follow();
      }),
    );
  }

  async show(uri: string): Promise<void> {
    const html = await this.render(uri);
    if (!html) return;
    const panel = this.panels.get(uri) ?? this.createPanel(uri);
    panel.webview.html = html;
    panel.reveal();
  }

  dispose(): void {
    Disposable.from(this.listeners, ...this.panels.values()).dispose();
  }

  private async refresh(uri: string): Promise<void> {
    const html = this.panels.has(uri) && (await this.render(uri));
    const panel = this.panels.get(uri);
    if (html && panel && panel.webview.html !== html) panel.webview.html = html;
  }

  private async render(uri: string): Promise<string | null> {
    const client = await this.connection.client();
    return client ? ask(client, "ablato.report", uri) : null;
  }

  private createPanel(uri: string): WebviewPanel {
    const prompt = Uri.parse(uri);
    const title = `Report: ${posix.basename(prompt.path)}`;
    // The page quotes a model's replies: it gets no file, form or command.
    const panel = window.createWebviewPanel("ablato.report", title, ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      enableCommandUris: false,
      localResourceRoots: [],
      enableFindWidget: true,
      retainContextWhenHidden: true,
    });
    this.panels.set(uri, panel);
    panel.onDidDispose(() => this.panels.delete(uri));
    panel.webview.onDidReceiveMessage(async (message: Record<string, unknown> | null) => {
      const { place, text } = message ?? {};
      if (typeof place !== "string" || typeof text !== "string") return;
      const apart = panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
      await reveal(this.connection, uri, place, text, apart);
    });
    return panel;
  }
}
