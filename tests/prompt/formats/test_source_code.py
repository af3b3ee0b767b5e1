import ast
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ablato.prompt import Scenario, Variant, parse, render
from ablato.prompt.rewording import reworded
from ablato.prompt.tidying import without
from ablato.tracking import is_stale
from ablato.workspace.loading import load_prompt, named_prompt
from tests.present.runs import made_up_run
from tests.support.runs import ablato, ablato_json, wording

SCENARIO = Scenario("", "Hi", {"shop.name": "Luna"})
SENT = 'You work at Luna.\nSay "café" 🙂 often. Be kind.\nUse at most 40 words.'
SOURCES = [
    (
        "a.py",
        (
            'S = f"You work at {shop.name}.\\nSay \\"caf\\xe9\\" 🙂 often. '
            'Be kind.\\nUse at most 40 words."'
        ),
    ),
    (
        "a.py",
        (
            'S: str = (\n    f"You work at {shop.name!s}.\\n"  # é\n    '
            '\'Say "café" 🙂 often. \'\n    "Be kind.\\n"\n    r"Use at most '
            '40 words."\n)'
        ),
    ),
    (
        "a.py",
        (
            'S = "You work at " + shop.name + \'.\\nSay "café" 🙂 often. '
            'Be kind.\\n\' + "Use at most 40 words."'
        ),
    ),
    (
        "a.py",
        (
            'class A:\r\n    S = dedent(f"""\\\r\n        You work at '
            '{shop.name}.\r\n        Say "café" 🙂 often. Be kind.\r\n       '
            ' Use at most 40 words.\r\n    """).strip()'
        ),
    ),
    (
        "a.ts",
        (
            "export const S: string = `You work at ${shop.name}.\nSay "
            '"caf\\u00e9" \\u{1F642} often. Be kind.\nUse at most 40 '
            "words.`;"
        ),
    ),
    (
        "a.js",
        (
            'const o = { S: "You work at " + shop.name + ".\\n" +\n  \'Say '
            '"café" \\ud83d\\ude42 often. \' +\n  "Be kind.\\nUse at most 40 '
            'words." };'
        ),
    ),
    (
        "a.tsx",
        (
            "const v = <b>é</b>;\nconst S = dedent`\n  You work at "
            '${shop.name}.\n  Say "café" 🙂 often. Be kind.\n  Use at most '
            "40 words.\n`.trim();"
        ),
    ),
]


@pytest.mark.parametrize(("file", "code"), SOURCES)
def test_a_string_is_sent_as_its_value_and_edited_in_place(file, code):
    prompt = parse(code, f"{file}::S")
    assert render(prompt, SCENARIO)[0].text == SENT
    assert [x.text for x in prompt.segments[2:]] == ["Be kind.", "Use at most 40 words."]
    assert [rule.kind for rule in prompt.segments[3].rules] == ["max_words"]
    shorter = without(prompt, frozenset({2}))[None]
    assert len(code) - len(shorter) == len(" Be kind.")
    assert render(parse(shorter, prompt.name), SCENARIO)[0].text == SENT.replace(" Be kind.", "")
    other = reworded(prompt, 2, "It's {shop.name}'s \"rule\" `$` \\.")
    assert "It's Luna's \"rule\" `$` \\.\n" in render(other, SCENARIO)[0].text


_SENTENCES = st.lists(
    st.text("ab \"'`\\{}$é🙂#0", max_size=8).map(lambda text: f"Say x{text} now."),
    min_size=2,
    max_size=5,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    _SENTENCES,
    st.sampled_from([" ", "\n", "\n\n"]),
    st.sampled_from(["repr", "pieces", "dedent"]),
    st.data(),
)
def test_any_removal_leaves_the_rest_of_the_file_byte_for_byte(sentences, gap, style, data):
    value = gap.join(sentences)
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    typed = {
        "repr": repr(value),
        "pieces": "\n    ".join(repr(sentence + gap) for sentence in sentences),
        "dedent": f'"""\n{textwrap.indent(escaped, "    ")}\n    """',
    }[style]
    head, tail = f"x = 'é'\nS = {'dedent' * (style == 'dedent')}(", ")\ny = 2  # end\n"
    prompt = parse(head + typed + tail, "a.py::S")
    removed = data.draw(st.frozensets(st.sampled_from(range(len(prompt.segments)))))
    assert without(prompt, frozenset())[None] == prompt.text
    shorter = without(prompt, removed)[None]
    assert shorter.startswith(head) and shorter.endswith(tail)
    kept = ast.literal_eval(f"({shorter[len(head) : -len(tail)]})")
    sent = render(prompt, SCENARIO, Variant(removed))
    assert kept.split() == "".join(x.text for x in sent[:-1]).split()


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("a.py::S", 'S = "\\n".join(["A.", "B."])', "Code assembles S"),
        ("a.py::S", 'S = "A."\nS += "B."', "Code assembles S"),
        ("a.py::S", 'S = "A {x}.".format().format()', "Code assembles S"),
        ("a.ts::S", 'const S = a ? "A." : "B.";', "Code assembles S"),
        ("a.py::S", "S = (", "does not parse"),
        ("a.py::T", 'S = "A."', "No string is named T"),
    ],
)
def test_what_cannot_be_read_says_so(name, code, said):
    [problem] = parse(code, name).problems
    assert said in problem.message


def test_only_an_edit_of_the_string_makes_its_verdicts_stale():
    run = made_up_run(parse('S = "Be kind."', "a.py::S"), "high")
    assert not is_stale(run, parse('import os\nS = "Be kind."', "a.py::S"))
    assert is_stale(run, parse('S = "Be kind. Be brief."', "a.py::S"))


def test_from_a_line_number_to_a_pruned_and_guarded_string(tmp_path, provider):
    provider.answer = lambda system, user: wording(system, user) + " 🙂" * ("emoji" not in system)
    code = 'import os\nos.abort()\nask(system="Never use emoji. Do your best.")\n'
    (file := tmp_path / "bot.py").write_text(code)
    (tmp_path / "ablato.yaml").write_text(
        "model: openai/gpt-4o-mini\ndrafts: false\nscenarios: [No]"
    )
    (tmp_path / "bot.py.ablato.yaml").write_text("prompts:\n  system:\n    scenarios: [A?, B?, C?]")
    assert named_prompt(tmp_path / "bot.py:3").name == "bot.py::system"
    assert len(load_prompt(tmp_path / "bot.py::system").settings.scenarios) == 3
    ablato_json("run", f"{file}:3", "--yes", "--save")
    ablato_json("prune", f"{file}::system", "--yes", "--write")
    assert file.read_text() == code.replace(" Do your best.", "")
    file.write_text(code.replace("Never use emoji. ", ""))
    assert "bot.py:3:" in ablato("check", tmp_path).stdout
