import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ablato.prompt import Scenario, parse, render
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.tidying import shortened, without

CASES = {
    "a paragraph": ("Stay.\n\nDrop it.\n\nRest.\n", "Stay.\n\nRest.\n"),
    "two paragraphs": ("Stay.\n\nDrop it.\n\nDrop more.\n\nRest.\n", "Stay.\n\nRest.\n"),
    "the first paragraph": ("Drop it.\n\nStay.\n", "Stay.\n"),
    "the last paragraph": ("Stay.\n\nDrop it.\n", "Stay.\n"),
    "a last line without a break": ("Stay.\n\nDrop it.", "Stay."),
    "a line that ends a paragraph": ("Stay.\nDrop it.\n\nRest.\n", "Stay.\n\nRest.\n"),
    "a line that starts one": ("Stay.\n\nDrop it.\nRest.\n", "Stay.\n\nRest.\n"),
    "lines around a gap": ("Stay.\nDrop it.\n\nDrop more.\nRest.\n", "Stay.\n\nRest.\n"),
    "a sentence": ("Stay. Drop it.\n\nDrop more. Rest.\n", "Stay.\n\nRest.\n"),
    "after front matter": ("---\na: 1\n---\nDrop it.\n\nStay.\n", "---\na: 1\n---\nStay.\n"),
    "a heading": ("# A\nStay.\n\n# B\n- Drop it\n\n# C\nRest.\n", "# A\nStay.\n\n# C\nRest.\n"),
    "nested headings": ("# A\nStay.\n\n# B\n\n## C\n\nDrop it.\n", "# A\nStay.\n"),
    "an underlined heading": ("A\n===\nDrop it.\n\nB\n===\nStay.\n", "B\n===\nStay.\n"),
    "no heading that holds text": ("# A\nDrop it.\n## B\nStay.\n", "# A\n## B\nStay.\n"),
    "no heading that was empty": ("# A\n# B\nStay.\nDrop it.\n", "# A\n# B\nStay.\n"),
    "no heading over an input": ("# A\nDrop it.\n{{input}}\n", "# A\n{{input}}\n"),
    "a heading before a turn": (
        'Stay.\n# A\nDrop it.\n{{role "user"}}\n{{input}}\n',
        'Stay.\n{{role "user"}}\n{{input}}\n',
    ),
    "an element": ("Stay.\n<tone>\nDrop it.\n</tone>\nRest.\n", "Stay.\nRest.\n"),
    "a list": ("Stay.\n\nDrop these:\n- Drop it\n- Drop more\n\nRest.\n", "Stay.\n\nRest.\n"),
    "numbers": ("1. Stay\n2. Drop it\n3. Rest\n\n1. New\n", "1. Stay\n2. Rest\n\n1. New\n"),
    "no numbers that are referred to": (
        "1. Go to step 3\n2. Drop it\n3. Rest\n",
        "1. Go to step 3\n3. Rest\n",
    ),
    "no numbers that are answers": (
        "1. Poor\n2. Drop it\n3. Good\n\nAnswer 3 if in doubt.\n",
        "1. Poor\n3. Good\n\nAnswer 3 if in doubt.\n",
    ),
    "numbers beside a count": ("1. Drop it\n2. Use 2 sentences\n", "1. Use 2 sentences\n"),
    "no heading with a comment": ("# A <!-- law -->\nDrop it.\n", "# A <!-- law -->\n"),
    "no heading that is kept": (
        "---\nablato: {keep: [no advice]}\n---\n# No advice\nDrop it.\n",
        "---\nablato: {keep: [no advice]}\n---\n# No advice\n",
    ),
}


def dropping(prompt):
    return frozenset(i for i, each in enumerate(prompt.segments) if each.text.startswith("Drop"))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("case", CASES)
def test_a_removal_tidies(case, newline):
    before, after = (text.replace("\n", newline) for text in CASES[case])
    prompt = parse(before, "a.prompt")
    assert without(prompt, dropping(prompt))[None] == after


def test_a_message_in_yaml_is_tidied_and_still_renders():
    content = "      Stay.\n\n      # Tone\n      Drop it.\n"
    text = (
        f"messages:\n  - role: system\n    content: |\n{content}  - role: user\n    content: Hi\n"
    )
    prompt = parse(text, "a.prompt.yml")
    messages = render(shortened(prompt, dropping(prompt)), Scenario("one"))
    assert [each.text for each in messages] == ["Stay.", "Hi"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["", "# Top", "## Sub", "<a>", "</a>", "Drop {}.", "Stay {}.", "- Drop {}"])
        | st.sampled_from(["- Stay {}", "1. Drop {}", "2. Stay {}", "Stay {}. Drop it."])
    )
)
def test_all_other_segments_survive(lines):
    prompt = parse("\n".join(line.format(f"X{n}") for n, line in enumerate(lines)), "a.prompt")
    text = without(prompt, dropping(prompt))[None]
    assert "Drop" not in text
    for index, segment in enumerate(prompt.segments):
        assert index in dropping(prompt) or segment.text in text


def test_a_number_that_another_message_refers_to_stays():
    system = "  - role: system\n    content: |\n      1. Stay\n      2. Drop it\n      3. Rest\n"
    prompt = parse(f"messages:\n{system}  - role: user\n    content: Skip step 3\n", "a.prompt.yml")
    assert "3. Rest" in without(prompt, dropping(prompt))[None]


@pytest.mark.parametrize(
    ("text", "going"),
    [
        ("- Drop A\n  - Stay\n- Drop B\n  - Drop C\n- Rest\n", ["Drop B", "Drop C"]),
        ("- Drop A\n  - Drop B\n    - Stay\n  - Drop C\n", ["Drop C"]),
        ("Drop A. Drop these:\n\n- Drop B\n- Stay\n", ["Drop A.", "Drop B"]),
        ("Drop these:\n- Drop A\n\nStay.\n- Rest\n", ["Drop these:", "Drop A"]),
        ("- Drop A\n\n# B\n  - Stay\n", ["Drop A"]),
    ],
)
def test_a_lead_in_stays_with_any_of_its_items(text, going):
    prompt = parse(text, "a.prompt")
    removed = sparing_lead_ins(prompt, dropping(prompt))
    assert [prompt.segments[each].text for each in sorted(removed)] == going
