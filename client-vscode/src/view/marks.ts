import { type Diagnostic, EventEmitter, type Range, type Uri } from "vscode";
import type { Status } from "../server/protocol";
import { STATUSES } from "./icons";

export interface Mark {
  readonly range: Range;
  readonly status: Status;
  readonly stale: boolean;
  readonly partial: boolean;
  /** False for what a run under way has found. */
  readonly isFinal: boolean;
}

/** The verdicts that the server last published, read from its diagnostics' `data`. */
export class Marks {
  private readonly byDocument = new Map<string, Mark[]>();
  private readonly changed = new EventEmitter<Uri | undefined>();
  /** With the document, or undefined for all of them. */
  readonly onDidChange = this.changed.event;

  of(uri: Uri): readonly Mark[] {
    return this.byDocument.get(uri.toString()) ?? [];
  }

  update(uri: Uri, diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics.flatMap(readMark);
    if (marks.length) this.byDocument.set(uri.toString(), marks);
    else this.byDocument.delete(uri.toString());
    this.changed.fire(uri);
  }

  clear(): void {
    this.byDocument.clear();
    this.changed.fire(undefined);
  }
}

function readMark({ range, data }: Diagnostic & { data?: Record<string, unknown> | null }): Mark[] {
  const status = STATUSES.find((known) => known === data?.status);
  if (!status) return [];
  const [stale, partial] = [data?.stale === true, data?.partial === true];
  return [{ range, status, stale, partial, isFinal: data?.verdict !== null }];
}
