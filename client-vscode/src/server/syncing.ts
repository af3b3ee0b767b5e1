/** Single files that the server is sent beyond those that their name makes prompts. */

import { randomUUID } from "node:crypto";
import { EventEmitter, type TextDocument, type Uri } from "vscode";
import {
  CodeActionRequest,
  CodeLensRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  HoverRequest,
  InlayHintRequest,
  type LanguageClient,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import { matchesByName } from "../documents";

export class Adopted {
  private readonly files = new Map<string, Uri>();
  private client?: LanguageClient;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  has(document: TextDocument): boolean {
    return this.files.has(document.uri.toString());
  }

  add(uri: Uri): void {
    if (uri.scheme !== "file" || this.files.has(uri.toString())) return;
    this.files.set(uri.toString(), uri);
    this.register(uri);
    this.changed.fire();
  }

  /** After each start, since a server's registrations end with it. */
  serveWith(client: LanguageClient): void {
    this.client = client;
    for (const uri of this.files.values()) this.register(uri);
  }

  private register(uri: Uri): void {
    const client = this.client;
    if (!client?.isRunning() || matchesByName(uri)) return;
    const pattern = uri.fsPath.replaceAll("\\", "/").replace(/[[\]{}*?]/g, "?");
    const documentSelector = [{ scheme: "file", pattern }];
    const entry = () => ({
      id: randomUUID(),
      registerOptions: { documentSelector, syncKind: TextDocumentSyncKind.Full as 1 },
    });
    client.getFeature(DidOpenTextDocumentNotification.method).register(entry());
    client.getFeature(DidChangeTextDocumentNotification.method).register(entry());
    client.getFeature(DidSaveTextDocumentNotification.method).register(entry());
    client.getFeature(DidCloseTextDocumentNotification.method).register(entry());
    client.getFeature(HoverRequest.method).register(entry());
    client.getFeature(InlayHintRequest.method).register(entry());
    client.getFeature(CodeLensRequest.method).register(entry());
    client.getFeature(CodeActionRequest.method).register(entry());
  }
}
