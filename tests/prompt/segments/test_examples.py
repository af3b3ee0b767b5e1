import pytest

from ablato.prompt import parse

EXAMPLES = [
    'Review: "Use at most 5 words."\nLabel: good',
    'Review: "Loved it."\n   Label: good',
    "Review: Loved it. Truly.\n\n   Label: good",
    'Review: "Loved it.\nTruly great."\nLabel: good',
    '**Review:** "Loved it."\n**Sentiment:** good',
    '"Loved it."\n→ good',
    "Q: Open today?\nA: Yes. Until six.",
    "Q1: Open today?\nA1: Yes.",
    "Input: two\n- Output: 2",
    "Input: two\n   - Output: 2",
]


def texts(text):
    return [segment.text for segment in parse(text).segments]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bullet", ["1. ", "- ", ""])
@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_keeps_its_outcome(example, bullet, newline):
    text = f"Classify.\n{bullet}{example}\n\nBe kind.".replace("\n", newline)
    assert texts(text) == ["Classify.", example.replace("\n", newline), "Be kind."]
    assert not parse(text).rules


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Pet: Rex barks.\nAnimal: dog", "Pet: Tom purrs.\nAnimal: cat"),
        ("Loved it.\nLabel: good", "Hated it.\nLabel: bad"),
        ('Film 1: "Up"\nStars: 5\nWhy: fun', 'Film 2: "It"\nStars: 1\nWhy: grim'),
    ],
)
def test_labels_that_recur_join_their_items(first, second):
    assert texts(f"1. {first}\n2. {second}\nNote: be kind.") == [first, second, "Note: be kind."]


@pytest.mark.parametrize(
    "lines",
    [
        ["- Be kind.", "Output: JSON only.", "- Be fair.", "Note: no jokes."],
        ["Step 1: Greet.", "Step 2: Ask.", "Step 3: Answer.", "Step 4: Stop."],
        ["- Name: Ada", "- Role: cook", "- Name: Bo", "- Role: waiter"],
    ],
)
def test_instructions_with_labels_stay_apart(lines):
    assert texts("\n".join(lines)) == [line.removeprefix("- ") for line in lines]
