import assert from "node:assert/strict";
import { test } from "node:test";
import { listedFiles, mayHoldPrompt } from "../src/recognising";

const PROSE = "the assistant of a small bakery in town, and answer all of our customers kindly. ";

test("only code with a long string that looks like a prompt needs the server", () => {
  assert.ok(mayHoldPrompt(`X = """You are ${PROSE}"""`));
  assert.ok(mayHoldPrompt(`const systemPrompt: string = dedent\`Be ${PROSE}\``));
  const pieces = ["You are a baker.", "Be brief.", "Say hello first.", "Never give a price."];
  assert.ok(mayHoldPrompt(`X = (\n${pieces.map((x) => `    "${x}\\n"\n`).join("")})`));
  assert.ok(!mayHoldPrompt(`# You are ${PROSE}\nprompt = "Name?"`));
  assert.ok(!mayHoldPrompt(`message = "Hello from ${PROSE}"`));
});

test("the workspace's patterns are read in both of YAML's styles", () => {
  assert.deepEqual(listedFiles('files: [a/*.txt, "*.b"]\nmodel: x'), ["a/*.txt", "*.b"]);
  assert.deepEqual(listedFiles("files:\r\n  - a/*.txt # c\r\n  - '*.b'\r\nx: y"), ["a/*.txt", "*.b"]);
  assert.deepEqual(listedFiles("model: x"), []);
});
