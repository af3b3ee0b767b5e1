import { Range, Uri, type ViewColumn, window, workspace } from "vscode";
import type { Connection } from "../server/connection";
import { ask } from "../server/protocol";

/** Shows a segment where it stands now, in whichever file, and in the buffer that is open. */
export async function reveal(
  connection: Connection,
  address: string,
  place: string,
  text: string,
  column?: ViewColumn,
): Promise<void> {
  const client = await connection.client();
  const found = client && (await ask(client, "ablato.locate", address, place, text));
  if (!found) return;
  const document = await workspace.openTextDocument(Uri.parse(found.uri));
  const shown = window.visibleTextEditors.find((editor) => editor.document === document);
  await window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? column,
    selection: new Range(found.line - 1, 0, found.line - 1, 0),
  });
}
