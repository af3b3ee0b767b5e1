/** The server's commands, as docs/editor.md describes them. */

import {
  ExecuteCommandRequest,
  type LanguageClient,
  type Position,
} from "vscode-languageclient/node";

/** The commands that may call a model. */
const JOBS = [
  "ablato.run",
  "ablato.save",
  "ablato.prune",
  "ablato.reword",
  "ablato.suggest",
] as const;
export type Job = (typeof JOBS)[number];

export function isJob(command: string): command is Job {
  return JOBS.some((job) => job === command);
}

export interface Needs {
  readonly model: string | null;
  readonly key: string | null;
  readonly extras: readonly string[];
}

export interface Replies {
  readonly scenario: string;
  readonly baseline: string;
  readonly ablation: string;
  readonly control: string | null;
}

interface Preview {
  readonly scenario: string;
  readonly messages: readonly { readonly role: string; readonly text: string }[];
}

interface Commands {
  "ablato.addScenarios": (uri: string) => null;
  "ablato.files": (uri: string) => string[];
  "ablato.needs": (uri: string) => Needs;
  "ablato.preview": (uri: string) => Preview[];
  "ablato.promptAt": (uri: string, place?: unknown) => string;
  "ablato.report": (uri: string) => string;
  "ablato.replies": (uri: string, position: Position) => Replies & { others: Replies[] };
}

/** A command that fails answers null, and the server shows why. */
export async function ask<Name extends keyof Commands>(
  client: LanguageClient,
  command: Name,
  ...args: Parameters<Commands[Name]>
): Promise<ReturnType<Commands[Name]> | null> {
  const params = { command, arguments: args };
  const answer: unknown = await client.sendRequest(ExecuteCommandRequest.type, params);
  return answer as ReturnType<Commands[Name]> | null;
}
