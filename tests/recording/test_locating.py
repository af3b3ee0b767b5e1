"""Sentences are found through any language's quoting, and requests are sorted into prompts."""

import pytest

from ablato.prompt.recordings.grouping import group_of, grouped
from ablato.prompt.recordings.locating import chosen, matches_of
from ablato.text.spans import Source
from ablato.wire.prose import SYSTEM, USER

SENT = "Don't say “café” to Sam when the shop is shut."


def found(sentence, text, name="a.go"):
    return [text[x.start : x.end] for x in matches_of([sentence], [Source(name, text)])[sentence]]


@pytest.mark.parametrize(
    ("before", "written", "after"),
    [
        ('{"a": "Hi.\\n', "Don't say \\u201ccaf\\u00e9\\u201d to Sam when the shop is shut.", '"}'),
        ("x = '", "Don\\'t say “café” to '\n  f'{name} when the shop is shut.", "'"),
        (
            'b.WriteString("',
            'Don\'t say “café” to %s when ")\nb.WriteString("the shop is shut.',
            '")',
        ),
        ("/// ", "Don't say “café” to Sam\n/// when the shop is shut.", "\nfn a() {}"),
        ("`", "Don't say “café” to ${user.first} when the shop is ${state}.", "`"),
        ('"', 'Don\'t say “café” to " + who(a) + " when the shop is shut.', '";'),
        ("<p>", "Don&apos;t say “café” to Sam when the shop is shut.", "</p>"),
        ("a: '", "Don''t say “café” to Sam\n  when the shop is shut.", "'"),
    ],
)
def test_a_sentence_is_found_as_it_is_written(before, written, after):
    assert found(SENT, before + written + after) == [written]


@pytest.mark.parametrize(
    "text",
    [
        "// Don't say “café” to Sam when the shop is shut.",
        '"Don\'t say “café” to Sam when the shop is shut or empty."',
        '"Don\'t say “café” to Kim when the shop is shut."',
    ],
)
def test_a_comment_or_a_like_sentence_is_no_place(text):
    assert found(SENT, text) == []


def test_of_two_copies_only_one_that_touches_its_neighbour_is_taken():
    sentences = ["You are a bakery clerk.", "Always be very brief.", "Never give a price."]
    sources = [
        Source("a.py", '"You are a bakery clerk. Always be very brief."'),
        *(Source(x, '"Always be very brief." "Never give a price."') for x in ("b.py", "c.py")),
    ]
    matches = matches_of(sentences, sources)
    places = chosen([matches[x] for x in sentences], [0, 0])
    assert [x and x.source.name for x in places] == ["a.py", "a.py", None]


def prompts(*requests):
    bodies = [{"system": x, "messages": [{"role": "user", "content": y}]} for x, y in requests]
    groups = grouped(lambda: (group_of(("m", "V"), x, bytes([n]), n) for n, x in enumerate(bodies)))
    return [
        [
            x.texts[slot][slice(*span)]
            for slot in (SYSTEM, USER)
            if slot in x.texts
            for span in x.sentences(slot)
        ]
        for x in groups
    ]


def test_prompts_that_share_a_line_stay_apart():
    router, writer = (
        "Be kind. Name the team that fits best.",
        "Be kind. Write a reply to the letter.",
    )
    assert len(prompts(*((x, f"Case {n}.") for n in range(5) for x in (router, writer)))) == 2


def test_long_documents_are_input_in_the_system_text_and_in_the_users():
    documents = [" ".join(f"Fact {n} of paper {m} is here." for n in range(30)) for m in range(6)]
    assert prompts(*((f"Use the papers.\n{x}", x) for x in documents)) == [["Use the papers."]]
    assert prompts(*((None, f"{x}\nSum it up.") for x in documents)) == [["Sum it up."]]
    roles = ("Argue for it, as a bold analyst.", "Argue against it, as a shy analyst.")
    found = prompts(*((None, f"{role}\n{x}\nSum it up.") for x in documents for role in roles))
    assert found == [[role, "Sum it up."] for role in roles]
    found = prompts(*(("Be wise.", f"{role}\n{x}") for x in documents for role in roles))
    assert found == [["Be wise.", role] for role in roles]
    assert prompts((None, "My card is lost. Help me.")) == [[]]
