/** The additions to the protocol: changes to review, messages with a button, and files to send. */

import {
  type MessageType,
  NotificationType,
  RequestType,
  type StaticFeature,
} from "vscode-languageclient/node";

export interface Proposal {
  readonly title: string;
  readonly summary: string;
  readonly before: string;
  readonly after: string;
  /** Given where each can be taken or left. The answer is then the positions of those taken. */
  readonly items?: readonly string[];
}

export interface Offer {
  readonly type: MessageType;
  readonly message: string;
  readonly offer: "key" | "model" | "problems" | "calls" | "cost" | "again" | "record" | "report";
  readonly command: string;
  readonly arguments: [uri: string, ...rest: unknown[]];
}

export const REVIEW = new RequestType<Proposal, boolean | number[], void>("ablato/review");
export const OFFER = new NotificationType<Offer>("ablato/offer");

export const PARTS = new NotificationType<{ uris: string[] }>("ablato/parts");

export const additions: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ablatoReview: true, ablatoOffers: true, ablatoParts: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};
