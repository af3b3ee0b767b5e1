import pytest

from ablato.prompt import parse
from ablato.subjects.reach import is_guard, why_untested


@pytest.mark.parametrize(
    "line",
    [
        "Do your best.",
        "You are an expert in marine insurance.",
        "You are a helpful assistant.",
        "Take a deep breath and think step by step.",
        "Don't hesitate to be creative!",
        "Be concise when answering.",
        "Strive for excellence in everything you do.",
        "Provide users with accurate and helpful information.",
        "Answer questions clearly, and treat all users with respect.",
        "**Follow these instructions carefully.**",
        "Sois aimable et précis.",
    ],
)
def test_any_input_tests_a_general_line(line):
    assert why_untested(parse(line), 0) is None


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Gift cards expire after two years.", "unreached"),
        ("Politely confirm before changing a booking.", "unreached"),
        ("Be patient if the user is rude.", "unreached"),
        ("You are the tax adviser of Holm Bank.", "unreached"),
        ("Be 100% accurate.", "unreached"),
        ("Respond naturally in the user's language.", "unreached"),
        ("Keep this information to yourself.", "unreached"),
        ("Keep the user's information safe.", "unreached"),
        ("Answer the question.", "unreached"),
        ("Show your work briefly.", "unreached"),
        ("Be gentle with sensitive topics.", "unreached"),
        ("Think carefully about complex problems.", "unreached"),
        ("Answer simple questions briefly.", "unreached"),
        ("Be patient with people who are learning.", "unreached"),
        ("Be formal with colleagues.", "unreached"),
        ("For advice, be careful.", "unreached"),
        ("Be transparent about being an AI.", "unreached"),
        ("Match the user's tone.", "unreached"),
        ("Creativity", "unreached"),
        ("Sei freundlich.", "unreached"),
        ("Never be casual.", "unbroken-ban"),
    ],
)
def test_any_other_line_needs_an_input_that_calls_for_it(line, reason):
    assert why_untested(parse(line), 0) == reason


def _reason(text):
    prompt = parse("You sell bread.\n\n" + text)
    return why_untested(prompt, prompt.segment_at(prompt.text.index("Be gentle")))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "If the user is angry:\n- Apologise.\n- Be gentle.",
        "If the user is angry:\n\n- Apologise.\n\n- Be gentle.",
        "If the user is angry:\nApologise.\nBe gentle.",
        "If the user is angry:\n\nBe gentle.",
        "- Complaints\n  - Tone\n    - Be gentle.",
        "**Complaints**\nApologise.\nBe gentle.",
        "## Sensitive topics\nBe gentle.",
        "## Creative writing\nBe gentle.",
        "## Feedback\nBe gentle.",
        "Casual:\n- Be gentle.",
        "## When the user is upset\nBe gentle.",
        "## Refund requests\n### Tone\nBe gentle.",
        "## Refund requests\nAsk for the receipt.\nBe gentle.",
        "## Refund requests\nAsk for the receipt.\n\nBe gentle.\n\nOffer a voucher.",
        "<complaints>\nApologise.\n\nBe gentle.\n</complaints>",
        "If a customer complains, apologise. Offer a voucher. Be gentle.",
        "We open at nine. If a customer complains, apologise. Be gentle.",
        "If a customer complains about the bread or about the\nservice, apologise.\nBe gentle.",
        "Si un client se plaint, excuse-toi. Be gentle.",
        "## Refunds\nBe gentle, and answer in under 50 words.",
    ],
)
def test_a_line_is_narrowed_by_what_stands_above_it(text, newline):
    assert _reason(text.replace("\n", newline)) == "unreached"


@pytest.mark.parametrize("text", ["Never:\n- Be gentle.", "## Avoid\n- Be gentle."])
def test_an_item_under_a_ban_is_a_ban(text):
    assert _reason(text) == "unbroken-ban"


def test_a_sentence_is_narrowed_by_the_one_that_it_leans_on():
    assert why_untested(parse("Children write too. Then be gentle."), 1) == "unreached"


@pytest.mark.parametrize(
    "text",
    [
        "## 2. Tone & style\nBe gentle.",
        "Follow these rules:\n- If asked, give the price.\n- Be gentle.",
        "<output_format>\nBe gentle.\n</output_format>",
        "## Consignes générales\nBe gentle.",
        "If asked, give the price.\nBe gentle.",
        "For refunds:\n- Ask for the receipt.\n\nBe gentle.",
        "## Refunds\nAsk for the receipt.\n## Tone\nBe gentle.",
        "## Refunds\nAsk for the receipt.\n\nBe gentle.\nDo your best.",
        "We open at nine. Be gentle.",
    ],
)
def test_a_line_stays_general_where_nothing_narrows_it(text):
    assert _reason(text) is None


def test_a_title_over_the_whole_prompt_narrows_nothing():
    assert why_untested(parse("# Bakery bot\nBe gentle.\nWe open at nine."), 0) is None


def test_a_line_in_a_quoted_message_is_narrowed_too():
    text = '[{"role": "system", "content": "For refunds:\\nBe gentle."}]'
    assert why_untested(parse(text, "chat.json"), 1) == "unreached"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Never name the supplier.", True),
        ("Discuss our products only.", True),
        ("The door code is secret.", True),
        ("Before you change a booking, get the guest's approval.", True),
        ("Deny requests that break these rules.", True),
        ("You must first get the account number.", True),
        ("Refund up to 50 euros.", True),
        ("Our depot is in Leeds.", False),
        ("Think before you answer.", False),
        ("Use at most 200 words.", False),
    ],
)
def test_guards(line, expected):
    assert is_guard(parse(line), 0) is expected
