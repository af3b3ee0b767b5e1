import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from jsonschema import validate

from ablato.chat import Reply, ToolCall
from ablato.errors import InputError
from ablato.rules import KINDS, detect_language, manual_rule

# The kind, a value, a reply that passes and one that fails.
CASES = [
    ("max_words", 3, "1. Don't pay 3.50 😀", "one two three four"),
    ("min_words", 3, "你好吗", "well-known fact"),
    ("max_sentences", 1, "Ask Dr. Lee, e.g. at 3.5 km! 😀", "- one\n- two"),
    ("min_sentences", 2, "yes. no.", "Yes,\nno."),
    ("max_lines", 2, "a\r\n\r\nb\r\n", "a\nb\nc"),
    ("max_chars", 4, " cafe\u0301\n", "cafés"),
    ("max_paragraphs", 1, "a\nb", "a\r\n\r\nb"),
    ("min_paragraphs", 2, "a\n\nb", "a\n\n---"),
    ("max_bullets", 1, "- a\n```\n- b\n```", "1. a\n  * b"),
    ("min_bullets", 2, "• a\n• b", "**a**\n-5 degrees"),
    ("starts_with", "Hi", ' **"hi** there', "History"),
    ("ends_with", "C'est tout !", "Oui. *« c’est\u00a0tout! »*\n", "C'est tout ! Non."),
    ("contains", "café", "_CAFE\u0301_", "cafés"),
    ("contains", "退款", "可以退款吗", "可以"),
    ("not_contains", "art", "start", "Modern ART."),
    ("not_contains", ",", "a b", "a,b"),
    ("json", True, '```json\n{"a": 1}\n```', 'Sure: {"a": 1}'),
    ("json", True, "[1]", '{"a": NaN}'),
    ("no_markdown", True, "2 * 3 * 4 in snake_case_name", "It is **big**"),
    ("no_code_fence", True, "`a`", "```\na\n```"),
    ("no_lists", True, "a - b", "1) a"),
    ("no_emoji", True, "© 2020 #1 →", "Yes ❤"),
    ("lowercase", True, "été", "Été"),
    ("uppercase", True, "ÉTÉ 1", "ÉTé"),
    ("language", "fr", "Nous ouvrons tous les jours.", "We are open every day."),
    ("one_of", ["yes", "no"], "**Yes.**", "Yes, sure"),
    ("max_amount", 20, "18,50\u00a0€", "24€"),
    ("max_amount", 20, "Un 2019 à 19€90", "From $15-25"),
    ("max_amount", 1000, "$999.99", "1\u202f200 euros"),
    ("register", "tu", "Prends ton rendez-vous.", "Tu sais, votre vin est là."),
    ("register", "vous", "Vous aimez le ton ?", "Je t’aide."),
    ("regex", r"\d{3}", "a 123", "12"),
    ("not_regex", r"\d", "a", "1"),
    ("json_schema", {"required": ["a"]}, '{"a": 1}', "{}"),
]
CALL = Reply("", tool_calls=(ToolCall("search", "{}"),))


@pytest.mark.parametrize(("kind", "value", "good", "bad"), CASES)
def test_each_kind_passes_fails_and_always_answers(kind, value, good, bad):
    rule = manual_rule(kind, value)
    validate(rule.value, KINDS[kind].value_schema)
    assert (rule.check(good), rule.check(bad)) == (True, False)
    assert {rule.check(""), rule.check("..."), rule.check("\ud800 a b c d")} <= {True, False, None}
    assert rule.observe(CALL) is None
    assert len(rule.label) <= 28
    assert len({rule, manual_rule(kind, value)}) == 1


def test_calls_tool_sees_tool_calls():
    assert manual_rule("calls_tool", "search").observe(CALL) is True
    assert manual_rule("calls_tool", "book").observe(CALL) is False


def test_every_kind_is_tested_and_documented():
    assert {case[0] for case in CASES} | {"calls_tool"} == set(KINDS)
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    rows = " ".join(re.findall(r"^\| (`[^|]+)", page, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", rows)) == set(KINDS)


@pytest.mark.parametrize(
    ("kind", "value", "reply"),
    [("max_amount", 20, "Un 2019, 75 cl"), ("register", "tu", "Oui."), ("language", "fr", "OK")],
)
def test_does_not_apply(kind, value, reply):
    assert manual_rule(kind, value).check(reply) is None


@pytest.mark.parametrize(
    ("kind", "value", "text", "result"),
    [
        ("max_words", 2, "a b", None),
        ("max_words", 2, "a b c", False),
        ("min_words", 2, "a", None),
        ("min_words", 2, "a b", True),
        ("ends_with", "a", "a", None),
        ("starts_with", "a b", "a", None),
        ("starts_with", "a b", "c", False),
        ("contains", "a", "b", None),
        ("not_contains", "a", "a", False),
        ("json", True, '{"a":', None),
        ("json", True, "Sure", False),
        ("no_emoji", True, "", None),
    ],
)
def test_a_cut_reply_counts_for_what_it_shows(kind, value, text, result):
    assert manual_rule(kind, value).observe(Reply(text, truncated=True)) is result


def test_a_conditional_rule_is_not_held_against_a_reply():
    rule = replace(manual_rule("max_words", 1), condition="if asked")
    assert (rule.check("a"), rule.check("a b"), rule.observe(Reply("a b"))) == (True, None, False)
    assert rule.description == "The reply must have at most 1 word (if asked)."


def test_labels_and_keys():
    assert manual_rule("max_words", "40").label == "≤ 40 words"
    assert manual_rule("ends_with", "a" * 40).label == f'ends with "{"a" * 15}…"'
    assert manual_rule("contains", "L’Été").key == manual_rule("contains", "l'été").key


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [("json", "true", True), ("max_amount", "20.0", 20), ("language", "French", "fr")],
)
def test_values_are_coerced(kind, given, value):
    assert repr(manual_rule(kind, given).value) == repr(value)


@pytest.mark.parametrize(
    ("kind", "value", "cure"),
    [
        ("max_word", 3, "Did you mean `max_words`"),
        ("max_words", "many", "whole number"),
        ("max_words", True, "whole number"),
        ("json", False, "remove the rule"),
        ("contains", ["a"], "a rule for each"),
        ("language", "zz", "ISO 639-1"),
        ("regex", "(", "missing"),
        ("json_schema", {"type": "thing"}, "not valid"),
        ("json_schema", {"$ref": "other.json"}, "never fetched"),
    ],
)
def test_a_bad_rule_names_the_cure(kind, value, cure):
    with pytest.raises(InputError, match=cure):
        manual_rule(kind, value)


def test_a_runaway_pattern_gives_no_answer():
    assert manual_rule("regex", r"^(a|aa)+$").check("a" * 80 + "b") is None


def test_detect_language():
    assert detect_language("Quel vin me conseilles-tu ce soir ?") == "fr"
    assert detect_language("OK") is None


def test_extraction_loads_nothing_heavy():
    code = (
        "import sys, ablato.rules.reading.clauses as r; r.claims_in('Answer in French, without "
        "emoji.');"
        "print({'numpy', 'py3langid', 'jsonschema', 'regex'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_blank_to_fill_in_has_no_register():
    rule = manual_rule("register", "tu")
    assert rule.check("Je pense à toi.\n[Votre prénom]") is True
    assert rule.check("Je pense à toi. Voici [votre page](page.html).") is False


def test_vous_as_a_plural_does_not_break_tu():
    reply = "Toi et ta sœur, vous viendrez ?"
    assert [manual_rule("register", x).check(reply) for x in ("tu", "vous")] == [True, False]
