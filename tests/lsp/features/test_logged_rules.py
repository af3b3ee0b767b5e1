"""Rules held against the replies in a log."""

import asyncio
import json

from tests.lsp.editor import PATIENCE
from tests.support.runs import ablato, ablato_json

PROMPT = """\
---
ablato: {scenarios: log.jsonl}
---
Answer in at most 4 words.
If asked for a price, never use emoji.
"""


def write_log(folder):
    def turn(number, system, **reply):
        said = [("system", system), ("user", f"Question {number}?")]
        messages = [{"role": role, "content": text} for role, text in said if text]
        return json.dumps({"messages": [*messages, {"role": "assistant", **reply}]})

    current = "Be kind.\nAnswer in at most 4 words."
    call = {"id": "a", "function": {"name": "find", "arguments": "{}"}}
    rows = [
        turn(1, current, content="Yes."),
        turn(2, current, content="We open [at](http://x) nine each day."),
        turn(3, "Be kind.", content="An older prompt had no limit at all."),
        turn(4, "", content="This record does not say what its prompt was."),
        turn(7, "If angry:\nAnswer in at most 4 words.", content="That was for another case."),
        turn(1, current, content="Yes."),
        turn(5, current, content=None, tool_calls=[call]),
        turn(6, current, content="Maybe."),
    ]
    (folder / "log.jsonl").write_text("\n".join(rows))


async def test_a_hint_says_how_often_the_log_broke_its_rule(editor, provider, tmp_path):
    write_log(tmp_path)
    uri = await editor.open(PROMPT)
    async with asyncio.timeout(PATIENCE):
        while "·" not in (hints := await editor.hints(uri))[0].label:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    assert [hint.label for hint in hints] == [
        "≤ 4 words · broken in 25% of 4 logged replies",
        "no emoji (conditional)",
    ]
    shown = (await editor.hover(uri, 3)).contents.value
    assert f"[log.jsonl:2 turn 1](<{(tmp_path / 'log.jsonl').as_uri()}#L2>)" in shown
    assert r"We open \[at\]" in shown
    assert provider.requests == []


def test_inspect_gives_the_same_counts(tmp_path):
    write_log(tmp_path)
    (tmp_path / "a.prompt").write_text(PROMPT)
    rules = ablato_json("inspect", tmp_path / "a.prompt")["rules"]
    assert [rule["logged"] for rule in rules] == [{"checked": 4, "broken": 1}, None]
    assert "broken in 25% of 4 logged replies" in ablato("inspect", tmp_path / "a.prompt").stdout
