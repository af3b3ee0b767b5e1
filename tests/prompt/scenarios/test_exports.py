"""Logs as tools really export them. Those in exports/ come from each tool's own SDK."""

import json
import shutil
from pathlib import Path

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_without_key
from ablato.chat import Message, ToolCall
from ablato.errors import InputError
from ablato.prompt import Scenario, render
from ablato.workspace.loading import load_prompt

EXPORTS = Path(__file__).parent / "exports"
ASKED = Message("user", "Where is order 7?")
CALLED = Message("assistant", "", (ToolCall("find", '{"n": 7}'),))
TURNS = [(ASKED,), (ASKED, CALLED, Message("tool", "shipped"))]


def load(folder, log, body="Be brief."):
    if isinstance(log, Path):
        shutil.copy(log, folder / "log.jsonl")
    else:
        (folder / "log.jsonl").write_text("\n".join(map(json.dumps, log)))
    (folder / "a.prompt").write_text(f"---\nablato:\n  scenarios: log.jsonl\n---\n{body}")
    return load_prompt(folder / "a.prompt")


def sent(prompt):
    return [render(prompt, scenario)[1:] for scenario in prompt.settings.scenarios]


def messages(prompt):
    return " ".join(problem.message for problem in prompt.problems)


@pytest.mark.parametrize(
    "name",
    [
        *("langfuse_chat", "langfuse_langchain", "langfuse_responses"),
        *("openinference_chat", "openinference_responses", "vercel_spans"),
    ],
)
def test_an_export_gives_each_turn_with_its_tools(tmp_path, name):
    prompt = load(tmp_path, EXPORTS / f"{name}.jsonl")
    assert (sent(prompt), messages(prompt)) == (TURNS, "")
    assert [(x.name, x.description) for x in prompt.settings.tools] == [("find", "Finds an order.")]


def test_langfuse_holds_vercels_parts(tmp_path):
    spans = map(json.loads, (EXPORTS / "vercel_spans.jsonl").read_text().splitlines())
    inputs = filter(None, (span["attributes"].get("ai.prompt.messages") for span in spans))
    assert sent(load(tmp_path, [{"type": "GENERATION", "input": x} for x in inputs])) == TURNS


def test_langsmiths_inputs_fill_the_variables(tmp_path):
    log = EXPORTS / "variables_langsmith.jsonl"
    prompt = load(tmp_path, log, "Known: {context}\nAnswer: {question}")
    [scenario] = prompt.settings.scenarios
    assert render(prompt, scenario) == (Message("user", f"Known: shipped\nAnswer: {ASKED.text}"),)
    assert "none of the prompt's variables" in messages(load(tmp_path, log))


def test_what_an_exporter_cut_short_is_skipped_and_counted(tmp_path):
    whole = json.dumps([{"role": "user", "parts": [{"type": "text", "content": ASKED.text}]}])
    spans = [{"attributes": {"gen_ai.input.messages": x}} for x in (whole, whole[:40], whole[:50])]
    prompt = load(tmp_path, [*spans, {"type": "GENERATION", "input": whole[:40]}])
    assert (sent(prompt), "Skipped 3 of the records" in messages(prompt)) == (TURNS[:1], True)
    assert "cut short" in messages(load(tmp_path, EXPORTS / "cut_openinference.jsonl"))


ITEMS = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKED.text}]},
    {"type": "reasoning", "summary": []},
    {"type": "function_call", "call_id": "a", "name": "find", "arguments": '{"n": 7}'},
    {"type": "function_call_output", "call_id": "a", "output": "shipped"},
]
USE = {"type": "tool_use", "id": "a", "name": "find", "input": {"n": 7}}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "shipped"}
BLOCKS = [
    {"role": "user", "content": ASKED.text},
    {"role": "assistant", "content": [USE]},
    {"role": "user", "content": [RESULT]},
]
CONTENTS = [
    {"role": "user", "parts": [{"text": ASKED.text}]},
    {
        "role": "model",
        "parts": [{"functionCall": {"name": "find", "args": {"n": 7}}, "thoughtSignature": "s"}],
    },
    {"role": "user", "parts": [{"functionResponse": {"name": "find", "response": "shipped"}}]},
]
MEMORY = {
    "type": "message",
    "role": "user",
    "content": "# AGENTS.md instructions for /a\nBe brief.",
}
SAID = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": "Yes."}],
}


@pytest.mark.parametrize(
    "log",
    [
        [
            {
                "custom_id": "1",
                "url": "/v1/responses",
                "body": {"instructions": "Old.", "input": ITEMS},
            }
        ],
        [{"custom_id": "1", "params": {"system": "Old.", "messages": BLOCKS}}],
        [{"key": "1", "request": {"contents": CONTENTS}}],
        [
            {"timestamp": "t", "type": "session_meta", "payload": {"id": "1"}},
            *(
                {"timestamp": "t", "type": "response_item", "payload": x}
                for x in (MEMORY, *ITEMS, SAID)
            ),
        ],
    ],
    ids=["responses batch", "anthropic batch", "gemini batch", "codex"],
)
def test_batches_and_transcripts(tmp_path, log):
    assert sent(load(tmp_path, log)) == TURNS


def test_calls_without_ids_are_all_sent(tmp_path):
    calls = [{"type": "tool_call", "id": None, "name": x, "arguments": {}} for x in "ab"]
    results = [{"type": "tool_call_response", "id": None, "response": x} for x in "12"]
    turns = [BLOCKS[0], {"role": "assistant", "parts": calls}, {"role": "tool", "parts": results}]
    *_, called, one, two = sent(load(tmp_path, [{"gen_ai.input.messages": turns}]))[-1]
    assert ([x.name for x in called.tool_calls], one.text, two.text) == (["a", "b"], "1", "2")


def test_a_transcript_with_parallel_calls_a_search_an_error_and_an_image(tmp_path):
    def row(uuid, parent, role, content, **more):
        return {
            "uuid": uuid,
            "parentUuid": parent,
            "message": {"role": role, "content": content, **more},
        }

    reference = [{"type": "tool_reference", "tool_name": "refund"}]
    rows = [
        row("1", None, "user", ASKED.text),
        row("2", "1", "assistant", "API Error: overloaded", model="<synthetic>"),
        row("3", "2", "assistant", [USE], id="m"),
        row("4", "3", "assistant", [USE | {"id": "b", "name": "search"}], id="m"),
        row("5", "3", "user", [RESULT]),
        row("6", "4", "user", [RESULT | {"tool_use_id": "b", "content": reference}]),
        row("7", "6", "assistant", "It has shipped.", id="n"),
        row("8", "7", "user", [{"type": "image", "source": {}}]),
        row("9", "8", "assistant", "A parcel.", id="o"),
    ]
    prompt = load(tmp_path, rows)
    first, (_, called, *results) = sent(prompt)
    assert (first, [x.name for x in called.tool_calls]) == ((ASKED,), ["find", "search"])
    assert [x.text for x in results] == ["shipped", "refund"]
    assert "image" in messages(prompt)


def test_a_chat_file_sends_its_tool_calls(tmp_path):
    call = {"id": "a", "function": {"name": "find", "arguments": '{"n": 7}'}}
    chat = [
        {"role": "system", "content": [{"type": "text", "text": "Be brief."}]},
        BLOCKS[0],
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "shipped"},
    ]
    (tmp_path / "chat.json").write_text(json.dumps(chat))
    prompt = load_prompt(tmp_path / "chat.json")
    assert render(prompt, Scenario("a", "Thanks"))[:-1] == (
        Message("system", "Be brief."),
        *TURNS[1],
    )


@pytest.mark.parametrize(
    ("record", "why"),
    [
        ({"gen_ai.input.messages": [{"role": "user", "parts": [{"type": "text"}]}]}, "not logged"),
        ({"body": {"input": "And then?", "previous_response_id": "r"}}, "only the provider has"),
        ({"type": "GENERATION", "input": "<truncated due to size exceeding limit>"}, "cut short"),
    ],
)
def test_a_record_without_its_words_is_no_scenario(tmp_path, record, why):
    prompt = load(tmp_path, [record, {"inputs": {"messages": [["user", ASKED.text]]}}])
    assert (sent(prompt), why in messages(prompt)) == (TURNS[:1], True)


def test_a_log_that_repeats_the_prompt_is_refused(tmp_path):
    said = {"role": "user", "content": "Reply in plain French.\nQ: Any bread?"}
    prompt = load(tmp_path, [{"messages": [said]}], "Reply in plain French.")
    with pytest.raises(InputError, match="would still be sent"):
        plan_without_key(tmp_path / "a.prompt", prompt, RunOptions("openai/x"))


def test_a_chat_files_own_parameters_are_read(tmp_path):
    request = {
        "messages": BLOCKS[:1],
        "max_tokens": 300,
        "stop": ["END"],
        "tool_choice": "required",
    }
    (tmp_path / "chat.json").write_text(json.dumps(request))
    prompt = load_prompt(tmp_path / "chat.json")
    assert (prompt.settings.max_tokens, prompt.settings.sampling.stop) == (300, ("END",))
    assert "forced choice" in messages(prompt)
