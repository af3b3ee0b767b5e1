/** Which documents are prompts. */

import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { languages, type TextDocument, type Uri, workspace } from "vscode";
import { workspaceFolders } from "./host";
import lists from "./lists.json";
import { listedFiles, mayHoldPrompt } from "./recognising";

export const SETTINGS_SUFFIX = ".ablato.yaml";
export const WORKSPACE_FILE = "ablato.yaml";

const LANGUAGES = ["ablato-prompt", "dotprompt", "prompt", "instructions", "chatagent", "skill"];
const PATTERNS = [...lists.patterns, `*${SETTINGS_SUFFIX}`, WORKSPACE_FILE];
const SOURCE_CODE = `**/*.{${lists.sourceSuffixes.join(",")}}`;

export type Filter = { scheme: string; language: string } | { scheme: string; pattern: string };

/** Prompts and their settings files. Naming the scheme keeps out the old side of a Git diff. */
export function servedDocuments(): Filter[] {
  return [
    { scheme: "untitled", language: "ablato-prompt" },
    ...LANGUAGES.map((language) => ({ scheme: "file", language })),
    ...[...PATTERNS, ...userPatterns()].map((glob) => ({ scheme: "file", pattern: anchor(glob) })),
    { scheme: "file", pattern: SOURCE_CODE },
  ];
}

/** Source code counts only if it seems to hold a prompt, so that ordinary code starts nothing. */
export function looksLikePrompt(document: TextDocument): boolean {
  if (document.uri.scheme === "file" && existsSync(document.fileName + SETTINGS_SUFFIX)) return true;
  if (languages.match({ scheme: "file", pattern: SOURCE_CODE }, document) > 0) {
    return mayHoldPrompt(document.getText());
  }
  return languages.match(servedDocuments(), document) > 0;
}

/** Whether the server is sent its text without being asked to. */
export function matchesByName(uri: Uri): boolean {
  const open = workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  return languages.match(servedDocuments(), open ?? ({ uri, languageId: "" } as TextDocument)) > 0;
}

function userPatterns(): string[] {
  const value = workspace.getConfiguration("ablato").get("files");
  const own = Array.isArray(value) ? value.filter((glob) => typeof glob === "string") : [];
  return [...own, ...workspaceFolders().flatMap(workspacePatterns)];
}

function workspacePatterns(folder: string): string[] {
  try {
    return listedFiles(readFileSync(path.join(folder, WORKSPACE_FILE), "utf8"));
  } catch {
    return [];
  }
}

/** Patterns are matched against whole paths, so a relative one may start in any folder. */
function anchor(glob: string): string {
  return /^(\/|\*\*\/|[a-z]:)/i.test(glob) ? glob : `**/${glob.replace(/^\.\//, "")}`;
}
