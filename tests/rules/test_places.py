"""The same sentence binds the whole reply in one place, and not in another."""

import pytest

from ablato import parse

STYLE_GUIDE = """\
Write TypeScript code.
- Prefer functions to classes.
- Sort the imports of each module.
- Start every method name with "get".
"""


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("## Style\n- Max 8 words.", ["≤ 8 words"]),
        ("# Bakery assistant\n- Max 8 words.", ["≤ 8 words"]),
        ("Answer in under 9 words, as if you were a sailor.", ["≤ 8 words"]),
        ("Use this JSON format to reply.", ["JSON"]),
        ("- Max 60 characters\n- Respond in JSON.", ["JSON"]),
        ("Respond in JSON.\n\nKeep it under 60 characters.", ["JSON"]),
        ("Respond in JSON.\n\nUse at most 90 words.", ["JSON", "≤ 90 words"]),
        ("## Title\n- Max 8 words.", []),
        ("# Bot\n## Teaser\n- Max 8 words.\n## Style\n- No emoji.", ["no emoji"]),
        ("- Teaser\n  - Max 8 words.", []),
        ("- **Name**: Maximum 100 characters", []),
        ("# Bot\nBe kind.\n## Quebec customers\nRespond in French.", []),
        ("# Bot\nBe kind.\n## Acme\nAlways respond in French.", ["in French"]),
        ('Return these keys:\n- urgent: answer only "yes" or "no"', []),
        ("If they ask for Spanish, switch. Respond only in Spanish.", []),
        ("Leave a short message. Keep it under 30 words.", []),
        ("Don't use emojis in every reply.", []),
        ("List the risks.\n\nOutput a 25-word summary.", []),
        ("List the risks.\n\nGive 10 bullets (16 words at most) of advice.", []),
        ("## Step 2\nAnswer in one word.", []),
        ("## Commit messages\nWrite in English.", []),
        ("Summarize the talk in 50 words.", ["≤ 50 words"]),
        ("Summarize the talk in 50 words.\n\nList its ideas.", []),
        ("List the ideas.\n\nDescribe the mood. Keep it under 20 words.", []),
        ("List the ideas.\n\nDescribe the mood. Keep your reply under 20 words.", ["≤ 19 words"]),
        ("Pick a market from this list:\n- Dutch, nl-NL\n- Polish, pl-PL", []),
        ("- No semicolons.", ['never ";"']),
        (STYLE_GUIDE + "- No semicolons.", []),
        (STYLE_GUIDE + "- Answer in French.", ["in French"]),
    ],
)
def test_a_rule_depends_on_its_place(text, labels):
    prompt = parse(text)
    assert [rule.label for rule in prompt.rules] == labels
    assert prompt.problems == ()


@pytest.mark.parametrize(
    "text",
    [
        "Never use emoji.\nAlways end your reply with an emoji.",
        'Never use emoji.\nAlways end your reply with "Bye 🙂".',
        "Answer in one sentence.\nGive at least three paragraphs.",
        "Do not use markdown.\nFormat your answers in Markdown with headings.",
        'Respond only with valid JSON.\nStart every reply with "Hello!".',
        "Use bullet points.\nDo not use lists.",
        "Answer in French.\nAnswer in English.",
    ],
)
def test_a_contradiction_in_prose_is_a_warning(text):
    assert [(x.code, x.severity) for x in parse(text).problems] == [("contradiction", "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "Never use emoji.\nIf the user is a child, end your reply with an emoji.",
        "Answer in one paragraph.\nGive at least three sentences.",
    ],
)
def test_rules_that_one_reply_can_keep_do_not_clash(text):
    assert parse(text).problems == ()


def test_a_contradiction_is_an_error_only_between_declared_rules():
    def severities(rules, body):
        text = f"---\nablato:\n  rules: {rules}\n---\n{body}\n"
        return [problem.severity for problem in parse(text).problems]

    assert severities("[{max_words: 5}, {min_words: 9}]", "Hello.") == ["error"]
    assert severities("[{max_words: 5}]", "Answer in at least 9 words.") == ["warning"]
