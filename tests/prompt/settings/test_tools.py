import json

import pytest

from ablato.prompt import parse
from tests.support.provider import Answer
from tests.support.runs import ablato_json, prompt_text, results_by_text

CITY = "{type: object, properties: {city: {type: string}}, required: [city]}"


def read(front_matter, name="a.prompt"):
    return parse(f"---\n{front_matter}\n---\nBe brief.\n", name)


@pytest.mark.parametrize(
    ("front_matter", "name"),
    [
        ("ablato: {tools: [{name: find, parameters: {city: string}}]}", "a.md"),
        (f"ablato: {{tools: [{{name: find, parameters: {CITY}}}]}}", "AGENTS.md"),
        ("tools: [find]\nablato: {tools: [{name: find, parameters: {city: string}}]}", "a.prompt"),
        ("tools: [find]\ntoolDefs: [{name: find, inputSchema: {city: string}}]", "a.prompt"),
        (
            "tools: [{name: find, kind: function,"
            " parameters: [{name: city, kind: string, required: true}]}]",
            "a.prompty",
        ),
        (
            "model: {parameters: {tools:"
            f" [{{type: function, function: {{name: find, parameters: {CITY}}}}}]}}}}",
            "a.prompty",
        ),
    ],
)
def test_each_way_to_declare_a_tool(front_matter, name):
    prompt = read(front_matter, name)
    (tool,) = prompt.settings.tools
    schema = json.loads(tool.parameters)
    assert (tool.name, schema["required"], prompt.problems) == ("find", ["city"], ())
    assert schema["properties"] == {"city": {"type": "string"}}


def test_a_bare_name_takes_no_parameters_and_changes_the_setup():
    prompt = read("tools: [maps/find]")
    (tool,) = prompt.settings.tools
    assert (tool.name, tool.parameters) == ("find", '{"type": "object", "properties": {}}')
    assert prompt.setup != read("tools: []").setup


@pytest.mark.parametrize("name", ["plan.agent.md", "review.prompt.md", "AGENTS.md"])
def test_an_editors_tools_are_not_offered(name):
    assert read("tools: [search, edit]", name).settings.tools == ()


@pytest.mark.parametrize(
    ("front_matter", "severity", "cure"),
    [
        ("ablato: {tools: [find it]}", "error", "128 letters"),
        ("ablato: {tools: [{description: Finds.}]}", "error", "`name`"),
        ("ablato: {tools: [find, find]}", "error", "twice"),
        ("ablato: {tools: [{name: find, parameters: {type: string}}]}", "error", "an object"),
        ("tools: [{name: files, kind: mcp}]", "warning", "Only functions"),
        ("model: {parameters: {tools: everything}}", "warning", "List the tools"),
    ],
)
def test_a_bad_tool_is_reported_with_its_cure(front_matter, severity, cure):
    (problem,) = read(front_matter).problems
    assert problem.severity == severity
    assert cure in problem.message


@pytest.mark.parametrize(("tools", "is_untested"), [([], True), (["search"], False)])
async def test_no_tools_is_the_reason_only_if_none_was_offered(tools, is_untested):
    text = prompt_text(["Work with care."], ["Fix it", "Add a test", "Tidy up"], tools=tools)
    results = await results_by_text(text, lambda system, user: user, name="AGENTS.md")
    assert (results["Work with care."].reason == "no-tools") == is_untested


@pytest.mark.parametrize("model", ["anthropic/claude-haiku-4-5", "openai/gpt-5.5"])
def test_the_line_that_makes_the_model_call_a_tool_is_found(provider, tmp_path, model):
    lines = ["Look up the order before you answer.", "Work with care."]
    provider.answer = lambda system, user: Answer(
        "One moment.", calls=[("find_order", {"query": user})] * (lines[0] in system)
    )
    scenarios = [f"Where is my {item}?" for item in ("lamp", "desk", "rug", "bed", "pan", "cup")]
    tools = [{"name": "find_order", "parameters": {"query": "string"}}]
    path = tmp_path / "orders.prompt"
    path.write_text(
        prompt_text(lines, scenarios, tools=tools, rules=[{"calls_tool": "find_order"}])
    )
    result = ablato_json("run", path, "--model", model, "--yes")
    assert [each["verdict"] for each in result["segments"]] == ["critical", "ignored"]
