import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const kind = "bakery";
const find_order = tool({
  description: "Finds an order by its number. " + "Use it only when the guest gives one.",
  inputSchema: z.object({ number: z.number().describe("As it is printed on the receipt.") }),
  execute: ({ number }) => `Order ${number} is ready.`,
});
const model = process.argv[2] === "openai" ? openai("gpt-5.5") : anthropic("claude-haiku-4-5");
const system = [`You are the clerk of a ${kind}.`, "Never use emoji."].join("\n");

for (const prompt of ["Where is order 7?", "Got bread?", "When do you open?"]) {
  const { text } = streamText({ model, system, prompt, tools: { find_order }, stopWhen: stepCountIs(3) });
  console.log(await text);
}
