"""Where providers differ from the API that they imitate. Refusals are imitated on loopback."""

import json
from dataclasses import replace

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import estimate_run
from ablato.chat import Message, Reply, Sampling, Tool, ToolCall
from ablato.errors import SetupError
from ablato.models.providers import resolve_model
from ablato.prompt import Scenario, Variant, render, request_for
from ablato.workspace.loading import load_prompt
from tests.models.asking import request
from tests.models.providers.test_clouds import AWS, VERTEX
from tests.support.provider import Answer, Fault


def after_a_tool(signature=""):
    called = Message("assistant", "", (ToolCall("parcels.find", "{}", signature),))
    messages = (*request().messages, called, Message("tool", "shipped"))
    return replace(request(), messages=messages, tools=(Tool("parcels.find", "Finds.", "{}"),))


@pytest.fixture
def send(provider, calling, monkeypatch):
    for name, value in (AWS | VERTEX).items():
        monkeypatch.setenv(name, value)

    async def send(model, asked):
        async with calling(model) as caller:
            send.reply, send.usage = await caller.ask(asked), caller.usage
        return provider.requests[-1].body

    return send


@pytest.mark.parametrize(
    ("logged", "sent"), [("abc", "abc"), ("", "skip_thought_signature_validator")]
)
async def test_gemini_gets_a_signature_with_each_call(send, logged, sent):
    body = await send("googleai/gemini-3.8-flash", after_a_tool(logged))
    assert body["messages"][2]["tool_calls"][0]["extra_content"] == {
        "google": {"thought_signature": sent}
    }


@pytest.mark.parametrize("model", ["openai/deepseek-chat", "openai/alias"])
async def test_deepseek_gets_its_reasoning_back(provider, send, model):
    provider.fault_for = lambda x: (
        None
        if "reasoning_content" in x.body["messages"][2]
        else Fault(400, "Missing `reasoning_content` field")
    )
    await send(model, after_a_tool())
    assert send.reply == Reply("Hello.")


@pytest.mark.parametrize(
    "model", ["openai/x", "anthropic/claude-haiku-4-5", "bedrock/us.amazon.nova-lite-v1:0"]
)
async def test_a_dotted_tool_is_offered_under_a_legal_name_and_shown_under_its_own(
    provider, send, model
):
    provider.answer_to = lambda _: Answer("Yes.", calls=[("parcels_find", {})])
    assert "parcels.find" not in json.dumps(await send(model, after_a_tool()))
    assert send.reply.tool_calls == (ToolCall("parcels.find", "{}"),)


async def test_each_model_on_a_cloud_gets_its_own_body(provider, send):
    older = await send("bedrock/us.anthropic.claude-sonnet-4-6", request())
    newer = await send("bedrock/us.anthropic.claude-opus-4-7", request())
    assert older["anthropic_version"] == "bedrock-2023-05-31" != newer["anthropic_version"]
    nova = await send("bedrock/us.amazon.nova-lite-v1:0", request())
    assert nova["messages"] == [{"role": "user", "content": [{"text": "Hi"}]}]
    assert provider.requests[-1].headers["authorization"].startswith("AWS4-HMAC-SHA256")
    assert (await send("vertex/gemini-2.5-flash", request()))["model"] == "google/gemini-2.5-flash"
    assert (
        provider.requests[-1].path
        == "/v1/projects/p/locations/eu/endpoints/openapi/chat/completions"
    )


@pytest.mark.parametrize(
    ("model", "mark"),
    [
        ("openai/gpt-5.6", {"prompt_cache_breakpoint": {"mode": "explicit"}}),
        ("openai/gpt-6-luna", {"prompt_cache_breakpoint": {"mode": "explicit"}}),
        ("openrouter/anthropic/claude-haiku-5.5", {"cache_control": {"type": "ephemeral"}}),
    ],
)
async def test_the_prefix_is_marked_for_the_cache(send, model, mark):
    system = Message("system", "Be brief.\n\nA note.", uncached=9)
    body = await send(model, replace(request(), messages=(system, Message("user", "Hi"))))
    assert body["messages"][0]["content"] == [
        {"type": "text", "text": "Be brief."} | mark,
        {"type": "text", "text": "A note."},
    ]
    assert ("prompt_cache_options" in body) == ("gpt" in model)


@pytest.mark.parametrize(
    ("model", "reasoning", "fields"),
    [
        ("openai/gpt-5.5", "low", {"reasoning_effort": "low"}),
        ("openrouter/a/b", 2000, {"reasoning": {"max_tokens": 2000}}),
        ("anthropic/claude-haiku-5-5", "none", {"thinking": {"type": "disabled"}}),
        ("anthropic/claude-haiku-5-5", "high", {"output_config": {"effort": "high"}}),
        (
            "anthropic/claude-haiku-4-5",
            "low",
            {"thinking": {"type": "enabled", "budget_tokens": 1024}},
        ),
    ],
)
async def test_reasoning_is_sent(send, model, reasoning, fields):
    body = await send(model, replace(request(), sampling=Sampling(reasoning=reasoning)))
    assert {key: body[key] for key in fields} == fields


async def test_a_refused_effort_stops_the_run(provider, send):
    provider.fault_for = lambda _: Fault(
        400, "reasoning_effort does not support 'none' with this model"
    )
    with pytest.raises(SetupError, match="Give `reasoning` another value"):
        await send("openai/gpt-6-astra", replace(request(), sampling=Sampling(reasoning="none")))


async def test_a_choice_at_a_schemas_root_and_a_penalty_are_adapted_and_noted(provider, send):
    choices = {"type": "object", "anyOf": [{"properties": {x: {"type": "string"}}} for x in "ab"]}
    body = await send(
        "anthropic/claude-haiku-4-5",
        replace(request(), tools=(Tool("f", "", json.dumps(choices)),)),
    )
    assert set(body["tools"][0]["input_schema"]) == {"type", "properties"}
    assert "all its alternatives" in send.usage.notes[0]
    provider.fault_for = lambda x: (
        Fault(400, "Penalty is not enabled") if "presence_penalty" in x.body else None
    )
    await send(
        "googleai/gemini-2.5-flash",
        replace(request(), sampling=Sampling(others=(("presence_penalty", 1),))),
    )
    assert "presence_penalty" in send.usage.notes[0]
    assert not resolve_model("openrouter/anthropic/claude-sonnet-4.6").takes_prefill


async def test_a_refusal_that_no_rerun_cures_advises_none(provider, send):
    provider.fault_for = lambda _: Fault(400, "tools.0: odd")
    await send("openai/x", request())
    assert "again" not in send.usage.incomplete


def test_geminis_own_variables_serve(monkeypatch):
    monkeypatch.delenv("GEMINI_BASE_URL")
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", "http://127.0.0.1:1/")
    monkeypatch.setenv("GOOGLE_API_KEY", "k")
    model = resolve_model("googleai/x")
    assert (model.url, model.key) == ("http://127.0.0.1:1/v1beta/openai", "k")


def loaded(folder, name, text):
    (folder / name).write_text(text)
    return load_prompt(folder / name)


@pytest.mark.parametrize(
    ("front", "reasoning"),
    [
        ("config: {reasoningEffort: high}", "high"),
        ("config: {thinkingConfig: {thinkingLevel: LOW}}", "low"),
        ("config: {thinkingConfig: {thinkingBudget: 0}}", "none"),
        ("model: {parameters: {reasoning_effort: low}}\nablato: {reasoning: none}", "none"),
    ],
)
def test_a_prompts_own_effort_is_read(tmp_path, front, reasoning):
    assert (
        loaded(tmp_path, "a.prompt", f"---\n{front}\n---\nHi.").settings.sampling.reasoning
        == reasoning
    )


def test_the_estimate_counts_thinking_and_each_models_cache(tmp_path):
    def cost(model, reasoning="none", lines=1):
        text = f"---\nablato: {{scenarios: [Hi], reasoning: {reasoning}}}\n---\n"
        prompt = loaded(tmp_path, "a.prompt", text + "Keep to the rules of this shop. " * lines)
        estimate = estimate_run(tmp_path / "a.prompt", prompt, RunOptions(f"anthropic/{model}"))
        return estimate.cost / estimate.calls

    assert cost("claude-haiku-5-5", "high") > 5 * cost("claude-haiku-5-5")
    growth = [cost(x, lines=400) / cost(x) for x in ("claude-haiku-5-5", "claude-haiku-4-5")]
    assert growth[0] < 1.5 < 2 < growth[1]


def test_promptys_outputs_schema_and_tools_are_sent(tmp_path):
    (tmp_path / "f.json").write_text(
        '[{"type": "function", "function": {"name": "find", "description": "Finds it."}}]'
    )
    form = {
        "type": "json_schema",
        "json_schema": {
            "name": "a",
            "strict": True,
            "schema": {"type": "object", "properties": {"a": {"type": "string"}}},
        },
    }
    (tmp_path / "form.json").write_text(json.dumps(form))
    for given in (json.dumps(form), "${file:form.json}"):
        front = f"model:\n  parameters:\n    tools: ${{file:f.json}}\n    response_format: {given}"
        prompt = loaded(tmp_path, "a.prompty", f"---\n{front}\n---\nsystem:\nHi.")
        sent = request_for(prompt, Scenario("a", "Hi"), Variant(), 9)
        assert (sent.tools[0].name, sent.sampling.is_strict, prompt.segments[-1].file) == (
            "find",
            True,
            "f.json",
        )
        assert json.loads(sent.sampling.schema) == form["json_schema"]["schema"]
    second = loaded(
        tmp_path, "b.prompty", "---\noutputs:\n  - {name: city, kind: string}\n---\nHi."
    )
    assert json.loads(second.settings.sampling.schema)["required"] == ["city"]


def test_agents_files_go_as_their_hosts_send_them(tmp_path):
    (tmp_path / "style.md").write_text("Use tabs.")
    agents = loaded(tmp_path, "AGENTS.md", "Be brief. @style.md")
    assert render(agents, Scenario("a", "Hi")) == (
        Message("user", "Be brief. @style.md\nUse tabs."),
        Message("user", "Hi"),
    )
    claude = loaded(tmp_path, "CLAUDE.md", "<!-- gone -->\nBe <!-- kept --> brief.")
    assert render(claude, Scenario("a", "Hi"))[0] == Message("user", "Be <!-- kept --> brief.")
    assert "32 KiB" in loaded(tmp_path, "AGENTS.md", "Be brief.\n" * 4000).problems[0].message
