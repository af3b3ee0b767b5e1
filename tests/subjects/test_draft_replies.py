import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablato import parse
from ablato.chat import Reply
from ablato.subjects.draft_replies import read_drafts

PLAIN = parse("Be kind.")


def messages(text, truncated=False):
    return [each.user for each in read_drafts(Reply(text, truncated), PLAIN, takes_message=True)]


@pytest.mark.parametrize(
    "text",
    [
        "Tea?\nHats?",
        "Here are some:\n```text\nTea?\nHats?\n```",
        'Sure!\n\n1. "Tea?" (a test)\n2) **Hats?**\n\nHope that helps.',
        "- **User:** Tea?\n- Assistant: Yes.\n* Input 2: « Hats? »",
        '```json\n["Tea?", "Hats?", 3]\n```',
        '1. {"question": "Tea?"}\n2. {"user": "Hats?"}\n3. {"user": "Ma',
        '{"inputs": [{"user": "Tea?"}, {"user": "Hats?"}]}',
        "\x1b]0;title\x07Te\u202ea?\r\n\x1b[31mHats?",
        "Tea?\n...\nfile://run.py\n{{ env.KEY }}\n" + "long " * 500 + "\nHats?",
    ],
)
def test_inputs_are_found_however_they_are_wrapped(text):
    assert messages(text) == ["Tea?", "Hats?"]


def test_a_line_that_was_cut_short_is_dropped():
    assert messages("1. Tea?\n2. Do you se", truncated=True) == ["Tea?"]


def test_a_message_may_quote_json():
    assert messages('1. Is {"a": 1} valid?') == ['Is {"a": 1} valid?']


@pytest.mark.parametrize("text", ['{"a":' * 3000, '{"a":' * 900 + "1" + "}" * 900])
def test_runaway_nesting_gives_nothing(text):
    assert messages(text) == []


@given(st.text('{}[]":, \n\x1b1.-*user'))
def test_no_reply_raises_or_gives_a_control_character(text):
    assert all(each.replace("\n", "").isprintable() for each in messages(text))
