import pytest

import ablato
from ablato.present.pruning import leaning_note
from ablato.prompt.editing import edited_text
from ablato.prompt.tidying import without
from ablato.prompt.types import Variant

MARKS = [("**", "**"), ("*", "*"), ("_", "_"), ("__", "__"), ("***", "***"), ("~~", "~~")]
MARKS += [("(", ")"), ("[", "]"), ("(**", "**)"), ("<b>", "</b>")]
SENTENCES = ["Take care.", "Never use emoji.", "Be brief."]


@pytest.mark.parametrize("gap", [" ", "\n"], ids=["space", "break"])
@pytest.mark.parametrize("removed", [{0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}], ids=str)
def test_marks_go_on_enclosing_what_stays(removed, gap):
    def text(opener, closer, sentences):
        enclosed = f"{opener}{gap.join(sentences)}{closer}{gap}" * bool(sentences)
        return f"Hello there. {enclosed}Good day.\n"

    staying = [each for at, each in enumerate(SENTENCES) if at not in removed]
    for marks in MARKS:
        prompt, gone = ablato.parse(text(*marks, SENTENCES)), frozenset(x + 1 for x in removed)
        assert without(prompt, gone)[None].split() == text(*marks, staying).split()
        assert edited_text(prompt, Variant(gone)).split() == text(*marks, staying).split()


@pytest.mark.parametrize(
    "first", ["Smile :( often.", "Use snake_case.", "Say 2 * 3.", "Mind the guests' bags."]
)
def test_a_lone_sign_is_no_mark(first):
    assert without(ablato.parse(f"{first} Be brief.\n"), frozenset({0}))[None] == "Be brief.\n"


def test_a_sentence_that_leans_on_a_removed_one_is_named():
    prompt = ablato.parse("Be kind. Also, be brief. Smile. Italics are fine.\n")
    assert "“Also, be brief.”" in leaning_note(prompt, frozenset({0, 2}))
    assert leaning_note(prompt, frozenset({0, 1, 2})) is None
