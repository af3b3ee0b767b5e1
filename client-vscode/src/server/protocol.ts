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
  readonly conversation: readonly Said[];
}

interface Said {
  readonly role: string;
  readonly text: string;
}

export type Status = "needed" | "can go" | "unused" | "broken" | "untested";

export interface ListedPrompt {
  readonly address: string;
  readonly name: string;
  readonly isRecording: boolean;
}

export interface Line {
  readonly position: number;
  readonly text: string;
  readonly place: string;
  readonly status: Status;
  readonly verdict: string | null;
  readonly tokens: number;
  readonly isGuard: boolean;
  readonly mayGo: boolean;
  readonly isSuggested: boolean;
}

export interface Lines {
  readonly lines: readonly Line[];
  readonly scope: string | null;
  readonly isStale: boolean;
  readonly isPartial: boolean;
  readonly needsRecording: boolean;
  readonly dollarsAToken: number | null;
}

interface Preview {
  readonly scenario: string;
  readonly messages: readonly Said[];
}

interface Commands {
  "ablato.addScenarios": (uri: string) => null;
  "ablato.files": (uri: string) => string[];
  "ablato.needs": (uri: string) => Needs;
  "ablato.preview": (uri: string) => Preview[];
  "ablato.promptAt": (uri: string, place?: unknown) => string;
  "ablato.report": (uri: string) => string;
  "ablato.replies": (uri: string, position: Position) => Replies & { others: Replies[]; twins: string[] };
  "ablato.prompts": () => ListedPrompt[];
  "ablato.lines": (uri: string) => Lines;
  "ablato.locate": (uri: string, place: string, text: string) => { uri: string; line: number };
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
