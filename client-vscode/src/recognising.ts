/** Rough looks at a text, to decide whether the server is needed. The server has the last word. */

const ADDRESSED = /["'`][\s\\#]*(?:You are|You're|Your (?:task|job|role|goal) is|Act as|Tu es|Vous êtes) /;
const NAMED = /(?:prompt|system|instruction|persona)\w{0,40}["']?(?:\s?:\s?\w+)?\s?[:=][\s(\w.]{0,40}["'`]/i;
const LONG_PROSE = /(?:[A-Za-zÀ-ÿ'’]{1,20}[,.:]?\s{1,12}){12}/;
const NEARBY = 600;
const JOINT = /(?:\\n)*["'`][\s+,]+[fr]?["'`]|\\n/g;

export function mayHoldPrompt(source: string): boolean {
  const code = source.replace(JOINT, " ");
  const starts = [ADDRESSED, NAMED].flatMap((mark) => [
    ...code.matchAll(new RegExp(mark, `${mark.flags}g`)),
  ]);
  return starts.some(({ index }) => LONG_PROSE.test(code.slice(index, index + NEARBY)));
}

/** The patterns under `files:` in ablato.yaml, in a block or in brackets. */
export function listedFiles(yaml: string): string[] {
  const list = /^files:\s*(\[[^\]]*\]|(?:\s*(?:- |#).*)+)/m.exec(yaml)?.[1] ?? "";
  const items = list.matchAll(/#.*|- |"([^"]+)"|'([^']+)'|([^\s,[\]]+)/g);
  return [...items].flatMap((item) => item[1] ?? item[2] ?? item[3] ?? []);
}
