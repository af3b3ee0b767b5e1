/** How a command ended, with a button for the cure or the next step. */

import { commands, ConfigurationTarget, type SecretStorage, window, workspace } from "vscode";
import { MessageType } from "vscode-languageclient/node";

import { textSetting } from "../host";
import { plain } from "../notify";
import type { Offer } from "../server/additions";
import { chooseKey } from "./keys";
import { chooseModel } from "./models";

/** Resolves to true if the command is worth making again. */
type Step = readonly [button: string, take: () => Thenable<unknown>];

export async function showOffer(offer: Offer, secrets: SecretStorage): Promise<void> {
  const [uri] = offer.arguments;
  const raise = "Raise the Cap and Go On";
  const goOn: Step = ["Go On", () => Promise.resolve(true)];
  // The setting does nothing for a prompt that names its own model.
  const chosen = textSetting("model");
  const model: Step[] = chosen && offer.message.includes(chosen) ? [["Choose Model", chooseModel]] : [];
  const steps: Record<Offer["offer"], Step[]> = {
    key: [["Set Key", () => chooseKey(secrets, offer.message)], ...model],
    model: [...model, ["Try Again", goOn[1]]],
    problems: [["Show Problems", () => commands.executeCommand("workbench.actions.view.problems")]],
    calls: [[raise, () => raiseCap("maxCalls", "calls")], goOn],
    cost: [[raise, () => raiseCap("maxCost", "dollars")], goOn],
    again: [goOn],
    record: [["Record", () => commands.executeCommand("ablato.recordApp")]],
    report: [
      ["What Can Go", () => commands.executeCommand("ablato.panel.focus")],
      ["Show Report", () => commands.executeCommand("ablato.showReport", uri)],
    ],
  };
  const offered = new Map(steps[offer.offer]);
  const choice = await notifierFor(offer.type)(plain(offer.message), ...offered.keys());
  if (choice && (await offered.get(choice)?.()) === true) {
    await commands.executeCommand(offer.command, ...offer.arguments);
  }
}

type Show = (message: string, ...buttons: string[]) => Thenable<string | undefined>;

function notifierFor(type: MessageType): Show {
  if (type === MessageType.Error) return window.showErrorMessage;
  return type === MessageType.Warning ? window.showWarningMessage : window.showInformationMessage;
}

const DEFAULT_CAPS = { maxCalls: 2000, maxCost: 5 };

async function raiseCap(name: keyof typeof DEFAULT_CAPS, unit: string): Promise<boolean> {
  const settings = workspace.getConfiguration("ablato");
  const cap = settings.get<number | null>(name) ?? DEFAULT_CAPS[name];
  const fits = name === "maxCalls" ? Number.isInteger : Number.isFinite;
  const entered = await window.showInputBox({
    title: `The most ${unit} for one run`,
    prompt: `Kept as ablato.${name}, which is now ${cap}. You see the cost before the run goes on.`,
    value: String(2 * cap || DEFAULT_CAPS[name]),
    ignoreFocusOut: true,
    validateInput: (text) =>
      fits(Number(text)) && Number(text) > cap ? undefined : `Write a number above ${cap}.`,
  });
  if (entered === undefined) return false;
  await settings.update(name, Number(entered), ConfigurationTarget.Global);
  return true;
}
