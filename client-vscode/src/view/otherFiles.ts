/**
 * Hints, hovers and fixes in files that hold a part of a prompt, such as its tools. The server is
 * never sent these, so it answers from the disk, and is not asked while one has unsaved edits.
 */

import { CodeActionKind, Disposable, EventEmitter, languages, type TextDocument } from "vscode";
import { CodeActionRequest, HoverRequest, InlayHintRequest } from "vscode-languageclient/node";

import { isSynced } from "../documents";
import type { Connection } from "../server/connection";
import type { Marks } from "./marks";

const ANY_FILE = { scheme: "file" };

export function serveOtherFiles(connection: Connection, marks: Marks): Disposable {
  const clientFor = async (document: TextDocument, isOurs = marks.of(document.uri).length > 0) =>
    isOurs && !document.isDirty && !isSynced(document) ? connection.client() : undefined;
  const changed = new EventEmitter<void>();
  return Disposable.from(
    changed,
    marks.onDidChange(() => changed.fire()),
    languages.registerHoverProvider(ANY_FILE, {
      async provideHover(document, position, token) {
        const client = await clientFor(document);
        if (!client) return undefined;
        const params = client.code2ProtocolConverter.asTextDocumentPositionParams(
          document,
          position,
        );
        const found = await client.sendRequest(HoverRequest.type, params, token);
        return client.protocol2CodeConverter.asHover(found);
      },
    }),
    languages.registerInlayHintsProvider(ANY_FILE, {
      onDidChangeInlayHints: changed.event,
      async provideInlayHints(document, range, token) {
        const client = await clientFor(document);
        if (!client) return [];
        const params = client.code2ProtocolConverter.asInlayHintsParams(document, range);
        const found = await client.sendRequest(InlayHintRequest.type, params, token);
        return client.protocol2CodeConverter.asInlayHints(found ?? [], token);
      },
    }),
    languages.registerCodeActionsProvider(
      ANY_FILE,
      {
        async provideCodeActions(document, range, context, token) {
          const isOurs = context.diagnostics.some(({ source }) => source === "ablato");
          const client = await clientFor(document, isOurs);
          if (!client) return [];
          const params = {
            textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
            range: client.code2ProtocolConverter.asRange(range),
            context: { diagnostics: [] },
          };
          const found = await client.sendRequest(CodeActionRequest.type, params, token);
          return client.protocol2CodeConverter.asCodeActionResult(found ?? [], token);
        },
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}
