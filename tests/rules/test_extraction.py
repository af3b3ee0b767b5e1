import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ablato.rules import KINDS, manual_rule
from ablato.rules.reading.places import Statement, read_rules


def extract_rules(text, lead_in=""):
    return next(read_rules([Statement(text, (), (lead_in,) * bool(lead_in))])).rules


DISCLAIMER = "Cet avis ne remplace pas une consultation."
STATED = {
    'Never mention competitors such as "Foo".': [("not_contains", "Foo")],
    "Could you answer in Danish?": [("language", "da")],
    "Draft a 250+ word report for the board.": [("min_words", 250)],
    "Write a tale about owls with a title, and use no semicolons.": [("not_contains", ";")],
    "Give a 12-word summary.": [("min_words", 12), ("max_words", 12)],
    "The word cheap must not appear in your reply.": [("not_contains", "cheap")],
    "Include the keywords tea, jam, and toast.": [("contains", w) for w in ("tea", "jam", "toast")],
    "Close with this exact phrase: Anything more?": [("ends_with", "Anything more?")],
    "Make sure your reply has 90 or fewer words.": [("max_words", 90)],
    "Give a bulleted list of at most 4 risks.": [("max_bullets", 4)],
    "Never put the answer inside a code block.": [("no_code_fence", True)],
    "Les émojis sont interdits.": [("no_emoji", True)],
    "Veillez à ne pas employer le mot « souci ».": [("not_contains", "souci")],
    "Answer in one short sentence.": [("max_sentences", 1)],
    "Keep your replies under 100 words.": [("max_words", 99)],
    "Keep it short and\n  **under 1,000 characters**.": [("max_chars", 999)],
    "Your answer must not exceed 5 lines.": [("max_lines", 5)],
    "Never write more than two paragraphs.": [("max_paragraphs", 2)],
    "Write at least 2 paragraphs.": [("min_paragraphs", 2)],
    "Use between 3 and 5 bullet points.": [("min_bullets", 3), ("max_bullets", 5)],
    "Reply in exactly three sentences.": [("min_sentences", 3), ("max_sentences", 3)],
    "Answer in one or two sentences.": [("max_sentences", 2)],
    "Summarize the article in 50 words or less.": [("max_words", 50)],
    "Answer the user's questions in Spanish.": [("language", "es")],
    "Always answer in English, even if the user writes in French.": [("language", "en")],
    "Sois bref : 2 phrases maximum.": [("max_sentences", 2)],
    "Tes réponses font moins de 50 mots.": [("max_words", 49)],
    "Give short answers of at most 30 words.": [("max_words", 30)],
    "Tutoie-le.": [("register", "tu")],
    "Max 40 words.": [("max_words", 40)],
    "Be brief: no more than 40 words per reply.": [("max_words", 40)],
    "Be concise (3 sentences max).": [("max_sentences", 3)],
    "Réponds en 3 phrases maximum.": [("max_sentences", 3)],
    "Ne dépasse jamais 80 mots.": [("max_words", 80)],
    "N'écris pas plus de 80 mots.": [("max_words", 80)],
    "Ta réponse doit faire au moins vingt mots.": [("min_words", 20)],
    'Start every reply with "Ahoy".': [("starts_with", "Ahoy")],
    "Always end your answer with: “Bye. See you!”": [("ends_with", "Bye. See you!")],
    f"Termine toujours par «\u00a0{DISCLAIMER}\u00a0»": [("ends_with", DISCLAIMER)],
    f"Termine toujours ta réponse par la phrase : « {DISCLAIMER} ».": [("ends_with", DISCLAIMER)],
    'Always mention "Acme".': [("contains", "Acme")],
    'Never say "sorry"': [("not_contains", "sorry")],
    'Avoid the words "delve," "leverage," or "synergy."': [
        ("not_contains", "delve"),
        ("not_contains", "leverage"),
        ("not_contains", "synergy"),
    ],
    "Do not use the word cheap.": [("not_contains", "cheap")],
    "Ne dis jamais « désolé » ni « hélas ».": [
        ("not_contains", "désolé"),
        ("not_contains", "hélas"),
    ],
    "Never use em dashes.": [("not_contains", "—")],
    "Respond only with valid JSON.": [("json", True)],
    'Return a JSON object with the keys "a" and "b".': [("json", True)],
    "Réponds uniquement au format JSON.": [("json", True)],
    "Never use emoji": [("no_emoji", True)],
    "🚫 Don’t use emojis in your responses.": [("no_emoji", True)],
    "N'utilise jamais d'émojis.": [("no_emoji", True)],
    "Pas de listes à puces.": [("no_lists", True)],
    "No markdown, code fences or lists.": [
        ("no_markdown", True),
        ("no_code_fence", True),
        ("no_lists", True),
    ],
    "Never lie, use emoji, or swear.": [("no_emoji", True)],
    "Never lie, answer in French.": [("language", "fr")],
    "Write in lowercase only.": [("lowercase", True)],
    "Écris en majuscules.": [("uppercase", True)],
    "Ne réponds qu'en anglais.": [("language", "en")],
    "You are a guide who answers in German.": [("language", "de")],
    "Reply in French, in under 50 words and without emoji.": [
        ("language", "fr"),
        ("max_words", 49),
        ("no_emoji", True),
    ],
    'Answer only "yes" or "no".': [("one_of", ["yes", "no"])],
    "Réponds par oui ou non.": [("one_of", ["oui", "non"])],
    "Reply with one of: red, green, blue.": [("one_of", ["red", "green", "blue"])],
    "Jamais de vin à plus de 20 €": [("max_amount", 20)],
    "Ne recommande jamais un vin à plus de 20€.": [("max_amount", 20)],
    "Only suggest gifts under $19.99.": [("max_amount", 19.99)],
    "Budget maximum : 20 euros.": [("max_amount", 20)],
    "Tutoie le client.": [("register", "tu")],
    "Tutoie toujours l'utilisateur.": [("register", "tu")],
    "Utilise le tutoiement": [("register", "tu")],
    "Ne tutoie jamais le client.": [("register", "vous")],
    'Address the user as "vous".': [("register", "vous")],
}
JSON = {"json": True}
LOOSELY_STATED = {
    "Provide the final ranking as valid JSON.": JSON,
    "Renvoie les données extraites sous forme de tableau JSON.": JSON,
    "Do not output anything other than JSON.": JSON,
    "Based on the transcript, produce a JSON list of chores.": JSON,
    "Respecte strictement ce format JSON :": JSON,
    "Output the raw SQL without code fences.": {"no_code_fence": True},
    "N'entoure pas ta réponse de blocs de code.": {"no_code_fence": True},
    "Do NOT include any apologies, comments, or markdown.": {"no_markdown": True},
    "Avoid markdown as your output will be read aloud.": {"no_markdown": True},
    "Use paragraphs instead of bullet points.": {"no_lists": True},
    "Emojis: none": {"no_emoji": True},
    "Keep responses emoji-free.": {"no_emoji": True},
    "The assistant does not use emojis.": {"no_emoji": True},
    "Conduct the whole interview in French.": {"language": "fr"},
    "It is essential that you answer in Korean.": {"language": "ko"},
    "Langue de réponse : français": {"language": "fr"},
    "Classify the mood as calm or tense.": {"one_of": ["calm", "tense"]},
    'At the end of every response, add "Stay safe."': {"ends_with": "Stay safe."},
    "Remember to avoid emojis.": {"no_emoji": True},
    "Make sure to keep it below 200 characters.": {"max_chars": 199},
    "Reply in German to avoid confusion.": {"language": "de"},
    "Word limit: 200": {"max_words": 200},
    "Longueur maximale : 120 mots": {"max_words": 120},
    "Reply in <= 50 words.": {"max_words": 50},
    "Describe it in one sentence.": {"min_sentences": 1, "max_sentences": 1},
    "Vouvoiement obligatoire.": {"register": "vous"},
    'Banned words: "tapestry"': {"not_contains": "tapestry"},
    'Avoid filler phrases like "Certainly".': {"not_contains": "Certainly"},
    "Reply with only 1, 2 or 3.": {"one_of": ["1", "2", "3"]},
    "Answer only yes or no.": {"one_of": ["yes", "no"]},
    "Sort the ticket into one of these categories: Bug, Billing or Other.": {
        "one_of": ["Bug", "Billing", "Other"]
    },
    "Keep it breezy and under 60 words.": {"max_words": 59},
    "Console the customer in at most 3 sentences.": {"max_sentences": 3},
    "Explain the fare without going over 90 words.": {"max_words": 90},
    "Be kind: no emoji, no slang, under 30 words.": {"no_emoji": True, "max_words": 29},
    "One line, at most 8 words.": {"max_lines": 1, "max_words": 8},
    "It must be polite, and it can't be longer than 30 words.": {"max_words": 30},
    "At most 3 lines, at most 50 words.": {"max_lines": 3, "max_words": 50},
    "In 20 words, describe the dish.": {"max_words": 20},
    "Translate the note to Dutch.": {"language": "nl"},
    'Never state "it is guaranteed" or make a promise.': {"not_contains": "it is guaranteed"},
    "Always include the hashtag #bread.": {"contains": "#bread"},
    "Your answer must start with [ and end with ].": {"starts_with": "[", "ends_with": "]"},
    "Don't add any remark outside the JSON.": {"json": True},
    "Explique la recette en me tutoyant.": {"register": "tu"},
    "Never offer more than $15 off.": {"max_amount": 15},
}
NO_RULE = [
    'Start your answer with "This talk covers", "This talk is about", etc.',
    "That it should be written in Greek",
    "Use the following JSON brief to write a detailed outline.",
    'Instead, reply with "Not here" or "Ask the desk".',
    'Never say "I cannot tell you about ____".',
    "Reply in Danish and then Polish.",
    "Give a 2-3 sentence summary explaining each finding.",
    'Your reply should include "sights, hotels, food, and transport".',
    "Keep paragraphs short (3 sentences max).",
    "Summarize the last 3 paragraphs.",
    "Write the tags in lowercase, one for each topic.",
    "The customer writes in Dutch.",
    "Attach a caption (5 words).",
    "Reply with empathy or humour.",
    'Answer "yes" or "no" and briefly explain why.',
    "Do not translate names, code or emojis.",
    'Never say "done" without running the tests.',
    "Summary: [2 sentences]",
    "Below is a JSON list of orders.",
    "Return an error for invalid JSON.",
    "Save the results to a JSON file.",
    "Answer questions about JSON.",
    "Give the user a link to the docs in English.",
    "Return the rows with fewer than 10 characters.",
    "Never put secrets in code blocks.",
    "Ne traduis pas les blocs de code.",
    "Do not use nested lists.",
    "Do not remove existing Markdown.",
    "No trailing commas.",
    "Tell the user that the form is available in Spanish.",
    "Never use emoji or markdown in titles.",
    'Do not include sections like "Credits".',
    "Extract the point of the talk into a 12-word sentence called POINT.",
    "Use tuples instead of lists, for example, “pair = (1, 2)”.",
    "Avoid “chatty” logging.",
    '**export**: Saves the table. Say "export my table".',
    "Write 4 12-word bullets about the trip.",
    "On weekends, never use emoji.",
    "When writing titles, never use emoji.",
    'Never start a reply with the word "Certainly".',
    "Not recognized in code spans or code blocks.",
    "Answer in Japanese, but if they write in English, answer in English.",
    "Categorize the joke as funny or not.",
    'Start with "Hello, what is your project?"',
    "Mark my answer, and explain the mistake in Chinese.",
    "Answer simple questions in 1-3 sentences.",
    "The response is under 50 words.",
    'Elaborate on the following text: "Rye is dense".',
    "Keywords: tea, jam",
    "Use lowercase, singular table names.",
    "Write a 500-word essay.",
    'Never use the letter "z".',
    "Add a title and keep it under 8 words.",
    "Ask a question and use one word.",
    "Use bullet points",
    "Add two sentences.",
    "Use one line, then explain.",
    "Keep sentences under 15 words.",
    "Keep product names in English.",
    "Keep each title under 8 words",
    "Use at most 8 words per bullet.",
    "Keep greetings short and under 8 words.",
    "Write a title. Keep it under 8 words.",
    "Greeting: use at most 8 words.",
    "Use at most 10 words in the greeting.",
    "The user writes in French and uses at most 20 words.",
    "Summarize articles of more than 500 words.",
    "Example: Answer in one sentence.",
    'A user may type "Never use emoji. Answer in French."',
    "Answer in about 100 words.",
    "Answer in {{limit}} words.",
    'End with "Bye, {{name}}".',
    'Start with "Dear [name]".',
    "Answer in French or English.",
    "Answer in French, English or German.",
    "Answer in French and English.",
    "Never answer in French.",
    "Never reply without emoji.",
    "Don't use too many emoji.",
    "Never use emoji in formal letters.",
    "You may use JSON.",
    'Never start with "Sure".',
    "Never use `eval`.",
    "Pas de frais de port au-dessus de 50 €.",
    "Ce vin coûte plus de 20 €.",
]


def found(text, lead_in=""):
    return [(rule.kind, rule.value) for rule in extract_rules(text, lead_in)]


@pytest.mark.parametrize("text", STATED)
def test_usual_wordings(text):
    assert found(text) == STATED[text]
    assert found(unicodedata.normalize("NFD", text)) == STATED[text]
    assert all(rule.condition is None for rule in extract_rules(text))


@pytest.mark.parametrize("text", LOOSELY_STATED)
def test_looser_wordings(text):
    rules = extract_rules(text)
    assert {rule.kind: rule.value for rule in rules} == LOOSELY_STATED[text]
    assert not any(rule.condition for rule in rules)


def test_every_kind_but_the_manual_ones_is_extracted():
    extracted = {kind for rules in STATED.values() for kind, _ in rules}
    assert set(KINDS) - extracted == {"regex", "not_regex", "json_schema", "calls_tool"}


@pytest.mark.parametrize("text", NO_RULE)
def test_lookalikes_give_no_rule(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "lead_in", "condition"),
    [
        ("If the user is angry, never use emoji.", "", "If the user is angry"),
        ('Never use emoji unless asked for "fun".', "", 'unless asked for "fun"'),
        ("S'il est fâché, n'utilise pas d'emoji.", "", "S'il est fâché"),
        ("Never use emoji.", "If the user is angry:", "If the user is angry"),
        ("When answering, never use emoji.", "", None),
    ],
)
def test_a_condition_is_kept(text, lead_in, condition):
    (rule,) = extract_rules(text, lead_in)
    assert (rule.kind, rule.condition) == ("no_emoji", condition)


@pytest.mark.parametrize(
    ("lead_in", "text", "rules"),
    [
        ("Never:", "use emoji", [("no_emoji", True)]),
        ("Never:", "Answer in French", []),
        ("**Things to avoid:**", "Markdown", [("no_markdown", True)]),
        ("Never say:", '"sorry"', [("not_contains", "sorry")]),
        ("Forbidden words:", "delve", [("not_contains", "delve")]),
        ("Your reply must:", "be under 10 words", [("max_words", 9)]),
        ("Rules:", "Answer in French.", [("language", "fr")]),
        ("We teach:", "French", []),
        ("For each title:", "Use at most 8 words.", []),
        ("Examples:", "Never use emoji.", []),
    ],
)
def test_a_lead_in_governs_its_items(lead_in, text, rules):
    assert found(text, lead_in) == rules


TOKENS = sorted({token for text in (*STATED, *NO_RULE) for token in text.split()})
PHRASES = st.lists(st.sampled_from(TOKENS) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(list(STATED)), PHRASES, PHRASES)
def test_whatever_is_extracted_is_a_valid_rule(stated, noise, lead_in):
    for rule in extract_rules(f"{stated} {noise}", lead_in):
        assert manual_rule(rule.kind, rule.value).key == rule.key
        assert len(rule.label) <= 28
