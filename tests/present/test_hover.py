import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import ablato
from ablato.present import hover, markdown
from ablato.results import AxisEffect, Change, ReplyPair, RuleEffect, ScenarioEffect
from ablato.rules.rule import Rule
from ablato.tracking import TrackedVerdict
from tests.present.runs import made_up_run

PROMPT = ablato.parse("Be warm.\n", name="a.prompt")
JSON = Rule("json", True, "auto").label
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = ["[a](https://x.example)", "![b](c)", "<b>", "`", "```", "~~~", "*", "_", "\\", "|", "#"]
PIECES += ["\n", "\r", "\n\n", " ", "- ", "1. ", "---", "> ", "&amp;", "\x1b[2J", "\u202e", "word"]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces) + "x")


def hover_with(text, stale=False):
    outcome = {
        "verdict": "contextual",
        "impact": 0.12,
        "interval": (0.08, 0.2),
        "spread": 0.3,
        "activation": 0.25,
        "axes": {"structural": None, "behavioural": AxisEffect(0.12, 0.25)},
        "rules": (RuleEffect("contains", text, "manual", 0.25, 1.0, backfires=True),),
        "scenarios": (ScenarioEffect(text, 0.9, True, {}), ScenarioEffect("b", 0.0, False, {})),
        "changes": (Change("loses", (text,)),),
        "group_size": 4,
        "example": ReplyPair(text, text, text),
    }
    run = replace(made_up_run(PROMPT, outcome), model=text, notes=(text,), incomplete=text)
    return hover.measured(TrackedVerdict(run.segments[0], run, stale, (), False), [], text)


def structure(source):
    tokens = [each for token in PARSER.parse(source) for each in (token, *(token.children or ()))]
    return [token.type for token in tokens if token.type != "text"]


def test_a_hover_says_the_verdict_what_changes_and_what_to_do():
    text = hover_with("refund")
    assert text.startswith("**needed**: contextual, impact 0.12.")
    assert "Keep it: it is a safety net." in text
    assert "Without it, replies lose “refund”." in text
    assert "Shows on “refund”." in text
    assert '`contains: "refund"` passes 25% with it, 100% without' in text
    assert "works against it" in text
    assert "stale" not in text
    assert "stale" in hover_with("refund", stale=True)


@pytest.mark.parametrize(
    ("outcome", "named"),
    [
        ({"verdict": "ignored"}, ["max_words"]),
        ({"verdict": "high", "changes": (Change("loses", ("nine",)),)}, ["max_words"]),
        ({"verdict": "high", "changes": (Change("rule-fails", (JSON,)),)}, ["max_words", "json"]),
    ],
)
def test_a_rule_is_named_only_if_the_line_states_it_or_was_shown_to_move_it(outcome, named):
    own = RuleEffect("max_words", 9, "auto", 1.0, 1.0, stated_here=True)
    run = made_up_run(
        PROMPT, outcome | {"rules": (own, RuleEffect("json", True, "auto", 1.0, 0.5))}
    )
    text = hover.measured(TrackedVerdict(run.segments[0], run, False, (), False), [])
    assert re.findall(r"`(\w+)", text) == named


@pytest.mark.parametrize("text", ["word " * 500, "*" * 500, "`" * 500])
def test_a_hover_stays_under_700_characters(text):
    assert len(hover_with(text, stale=True)) < 700


@settings(derandomize=True, deadline=None, max_examples=200)
@given(AWKWARD)
def test_no_text_changes_the_structure_of_a_hover(text):
    shown = hover_with(text)
    assert set(structure(shown)) <= set(structure(hover_with("word")))
    assert shown.replace("\n", "").isprintable()


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_escaped_text_reads_as_typed(text):
    for wrap in (markdown.escaped, markdown.code):
        (inline,) = PARSER.parseInline(wrap(text))
        assert "".join(child.content for child in inline.children) == markdown.one_line(text)


def test_bare_addresses_and_links_in_notifications_are_not_live():
    escaped = markdown.escaped("https://a.example www.a.example a@a.example")
    assert escaped == r"https\://a.example www\.a.example a\@a.example"
    assert markdown.notification("[Run](command:x)") == "[Run] (command:x)"
