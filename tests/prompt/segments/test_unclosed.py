import pytest

from ablato.prompt import parse

REST = "Be kind.\nNever swear.\n"


def marked(prompt):
    return [(x.code, prompt.text[x.start : x.end]) for x in prompt.problems]


@pytest.mark.parametrize(
    ("name", "text", "mark"),
    [
        ("a.prompt", f'```json\n{{"a": 1}}\n{REST}', "```"),
        ("a.prompt", f"~~~\nx\n\n{REST}".replace("\n", "\r\n"), "~~~"),
        ("a.prompt", f"````\nx\n```\n{REST}", "````"),
        ("AGENTS.md", f"```sh\nmake\n\n{REST}\n```js\nx\n```\n", "```"),
        ("a.py::SYSTEM", f'SYSTEM = """Hi.\n```\n{REST}"""', "```"),
        ("a.json", '[{"role": "system", "content": "```\\nBe kind.\\nNever swear."}]', "```"),
    ],
)
def test_an_unclosed_fence_is_marked_and_takes_no_prose(name, text, mark):
    prompt = parse(text, name)
    assert marked(prompt) == [("unclosed", mark)]
    assert {"Be kind.", "Never swear."} <= {segment.text for segment in prompt.segments}


@pytest.mark.parametrize(
    ("name", "text", "mark"),
    [
        ("a.prompt", f"<!-- note\n{REST}Map a --> b.", "<!--"),
        ("a.prompt", f"{{{{! note\n{REST}Greet {{{{name}}}}.", "{{!"),
        ("a.j2", f"{{# note\n{REST}{{# other #}}", "{#"),
    ],
)
def test_a_comment_that_takes_a_later_end_is_marked(name, text, mark):
    assert marked(parse(text, name)) == [("unclosed", mark)]


@pytest.mark.parametrize("opening", ["<!-- note", "<example>", "<rules>", 'Say "hi.', '"""', "{"])
def test_other_openings_take_no_prose(opening):
    segments = parse(f"{opening}\n{REST}<!-- note -->\n<example>Hi</example>").segments
    assert {"Be kind.", "Never swear."} <= {segment.text for segment in segments}


@pytest.mark.parametrize(
    "text",
    [
        "Answer in JSON.\n```json\n",
        "Title\n~~~~~~~~\nBe kind.",
        "{{!-- Not {{this}},\nnor {{that}}.\n``` --}}\nBe kind.",
        "<!-- One.\nTwo. -->\nBe kind.",
        "```\n<!-- a\nb --> c\n```",
    ],
)
def test_what_is_meant_is_not_marked(text):
    assert marked(parse(text)) == []


def test_a_fence_inside_another_is_part_of_it():
    block = "```md\n# Usage\n```sh\nmake\n```\nThen wait.\n```"
    prompt = parse(f"{block}\nBe kind.")
    assert [segment.text for segment in prompt.segments] == [block, "Be kind."]
    assert marked(prompt) == []
