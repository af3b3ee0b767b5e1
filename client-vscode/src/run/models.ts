import { ConfigurationTarget, window, workspace } from "vscode";
import { textSetting } from "../host";
import lists from "../lists.json";

/** Sets `ablato.model`. False if the user backs out. */
export async function chooseModel(): Promise<boolean> {
  const current = textSetting("model");
  const items = [
    ...lists.suggestions.map(({ model, description }) => ({ label: model, description, model })),
    { label: "Another model…", description: "Any name, Ollama and OpenRouter too", model: null },
    ...(current ? [{ label: "None", model: "" }] : []),
  ];
  const choice = await window.showQuickPick(items, {
    title: "Choose the model for prompts that name none",
    placeHolder: `Now: ${current || "none"}`,
  });
  const model = choice && (choice.model ?? (await enterModel(current)));
  if (model === undefined) return false;
  const settings = workspace.getConfiguration("ablato");
  await settings.update("model", model.trim() || undefined, ConfigurationTarget.Global);
  return true;
}

function enterModel(value: string): Thenable<string | undefined> {
  return window.showInputBox({
    title: "The model to measure",
    prompt: `Providers: ${lists.providers.join(", ")}.`,
    placeHolder: "PROVIDER/NAME",
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (/^\w+\/./.test(text.trim()) ? undefined : "Write PROVIDER/NAME."),
  });
}
