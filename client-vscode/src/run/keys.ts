/** API keys. They live in SecretStorage and reach the server only through its environment. */

import { type SecretStorage, window } from "vscode";
import lists from "../lists.json";
import { tell } from "../notify";

const SERVICES = new Map(Object.entries(lists.keys));

export async function storedKeys(secrets: SecretStorage): Promise<Record<string, string>> {
  const keys: Record<string, string> = {};
  await Promise.all(
    [...SERVICES.keys()].map(async (variable) => {
      const key = await secrets.get(variable);
      if (key) keys[variable] = key;
    }),
  );
  return keys;
}

/** Skips the choice if `failure` names a key's variable. True if a key was stored. */
export async function chooseKey(secrets: SecretStorage, failure = ""): Promise<boolean> {
  const named = [...SERVICES.keys()].find((variable) => failure.includes(variable));
  if (named) return enterKey(secrets, named);
  const stored = await storedKeys(secrets);
  const items = [...SERVICES].map(([variable, label]) => ({
    variable,
    label,
    description: variable in stored ? `${variable}, stored` : variable,
  }));
  const choice = await window.showQuickPick(items, { title: "Set the key for which service?" });
  if (!choice || !(await enterKey(secrets, choice.variable))) return false;
  tell(`Your ${choice.label} key is stored.`);
  return true;
}

/** True if a key was stored. */
export async function enterKey(secrets: SecretStorage, variable: string): Promise<boolean> {
  const removal = (await secrets.get(variable)) ? " Leave it empty to remove the stored key." : "";
  const entered = await window.showInputBox({
    title: `${SERVICES.get(variable) ?? variable} API key`,
    placeHolder: variable,
    prompt: `Kept in VS Code's secret storage, never in a settings file.${removal}`,
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^[!-~]*$/.test(text.trim()) ? undefined : "A key has no spaces or accents. Copy it again.",
  });
  if (entered === undefined) return false;
  const key = entered.trim();
  await (key ? secrets.store(variable, key) : secrets.delete(variable));
  return key !== "";
}
