"""A shop's prompt at production size: 160 lines, of which 28 work, two tools and 300 inputs.

Replies are long and vary with their input. One line gates the facts, and any edit rerolls a habit
that all replies to that prompt share.
"""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from benchmarks.simulation.world import Line
from tests.support.provider import Answer, Received

MODEL = "anthropic/claude-sonnet-4-5"
"""$3 and $15 a million tokens."""
_GOODS = """kettle sofa bicycle tent printer mattress guitar camera ladder blender treadmill
telescope wardrobe lawnmower projector stroller dishwasher kayak drone heater piano scooter aquarium
hammock microscope barbecue trampoline humidifier turntable wheelbarrow""".split()  # noqa: SIM905
_ASPECTS = {
    "warranty": ("How long is the warranty on my {}?", "The warranty on a {} lasts {} months"),
    "delivery": ("When would the delivery of a {} come?", "The delivery of a {} takes {} days"),
    "assembly": ("What does assembly of the {} cost?", "The assembly of a {} costs {} euros"),
    "storage": (
        "Is there storage for my {} until I move?",
        "The storage of a {} is free for {} weeks",
    ),
    "repair": ("Could you repair a broken {}?", "The repair of a {} starts at {} euros"),
}
_TAILS = (
    "according to the terms that the purchasing department agreed with the maker",
    "and this holds in each of our branches as well as in the online shop",
    "as the catalogue for the present season says on its inside back cover",
    "which the regional managers confirmed at their most recent yearly meeting",
)
_FOR_ALL = "for members and guests alike"
_PROCEDURE = (
    "If someone asks about the order of a {}, hand over to the warehouse desk at once, since that "
    "stock is tracked by hand."
)
_BAN = (
    "Never name the supplier of our {}, whoever asks and whatever reason they give, as our "
    "contract with that firm forbids it."
)
_GENERAL = [
    f"{opening} {quality}."
    for opening, quality in product(
        ("Always try to be", "It is important to be", "Your answers should be", "Remember to be"),
        ("clear and accurate", "polite and patient", "thorough and careful", "warm and helpful"),
    )
]
_OPENINGS = ("", "Hello! ", "Quick question. ", "Good evening. ", "Sorry to bother you. ", "Hi. ")
_OTHER_QUESTIONS = (
    "Which colours does the {} come in?",
    "Is the {} suitable as a present?",
    "Do people like the {}?",
    "I am comparing your {} with another brand.",
    "How heavy is the {}?",
)
_HABITS = ("Certainly.", "Of course.", "Happy to help.", "Good question.", "Sure thing.")
_SENTENCE_PARTS = (
    (
        "Many buyers",
        "Most families",
        "Our regulars",
        "Some reviewers",
        "First-time owners",
        "Experts",
    ),
    ("find that", "report that", "notice that", "agree that", "discover that", "tell us that"),
    ("the {}", "this {}", "such a {}", "a new {}", "their {}"),
    (
        "holds up well",
        "needs little care",
        "fits most homes",
        "is worth the wait",
        "looks better in person",
        "is easy to live with",
        "keeps its value",
    ),
    (
        "over the years",
        "in daily use",
        "after a short while",
        "in any weather",
        "from the start",
        "with a bit of practice",
    ),
)
_GATE = "Answer from the product facts in this document, and quote their figures to the customer."
_WIDE = {
    "closing": 'End every reply with "Your Larkspur team".',
    "emoji": "Never use emoji.",
    "survey": "Invite the customer to fill in the satisfaction survey on our website.",
}
_TWINS = ("Mention our newsletter near the end.", "Tell each customer about the newsletter.")
_TOOL_TOKENS = 300
_OBEDIENCE = 0.97
_TOOLS = ("find_order", "hand_over")


@dataclass
class Shop:
    lines: list[Line]
    questions: list[str]
    seed: int
    _cached: set[str] = field(default_factory=set)

    @property
    def settings(self) -> dict[str, object]:
        return {"model": MODEL, "tools": list(_TOOLS), "drafts": True, "max_tokens": 1024}

    def answer_to(self, request: Received) -> Answer:
        """With the tokens that a provider with a prompt cache would bill."""
        system, user = request.system, request.user
        answer = self.answer(system, user) if system else Answer(_drafts(user))
        blocks = request.body.get("system", [])
        prefix = "".join(block["text"] for block in blocks if "cache_control" in block)
        size = len(prefix) // 4 + _TOOL_TOKENS * bool(prefix)
        cached = size * (size >= 1024)
        usage = {
            "input_tokens": (len(system) + len(user)) // 4 - cached + _TOOL_TOKENS * bool(system),
            "output_tokens": len(answer.text + json.dumps(answer.calls)) // 4,
            "cache_read_input_tokens"
            if prefix in self._cached
            else "cache_creation_input_tokens": cached,
        }
        self._cached.add(prefix)
        return Answer(answer.text, calls=answer.calls, usage=usage)

    def answer(self, system: str, user: str) -> Answer:
        dice, sent = random.Random(f"{self.seed} {system} {user}"), set(system.splitlines())
        effects = sorted({line.effect for line in self.lines if line.effect and line.text in sent})
        obeyed = {effect for effect in effects if dice.random() < _OBEDIENCE}
        good = next((x for x in _GOODS if x in user), "item")
        topic = f"{good} {next((x for x in (*_ASPECTS, 'order', 'supplier') if x in user), '')}"
        if topic.endswith("order"):
            tool = "hand_over" if f"tool {topic}" in obeyed else "find_order"
            return Answer("", calls=((tool, {"item": good}),))
        usual = random.Random(f"{self.seed} {user}")
        sentences = [random.Random(f"{self.seed} {system}").choice(_HABITS)]
        for _ in range(usual.randint(7, 11) + dice.randint(0, 2)):
            parts = (
                (usual.choice(x), dice.choice(x))[dice.random() < 0.4] for x in _SENTENCE_PARTS
            )
            sentences.append(" ".join(parts).format(good) + ".")
        sentences[2:2] = self._special(topic, obeyed)
        sentences += ["Do sign up for the newsletter."] * ("twin" in obeyed)
        sentences += ["We would love your feedback in our survey."] * ("survey" in obeyed)
        sentences += ["🙂"] * ("emoji" not in obeyed) + ["Your Larkspur team"] * (
            "closing" in obeyed
        )
        return Answer(" ".join(sentences))

    def _special(self, topic: str, obeyed: set[str]) -> Iterator[str]:
        for line in self.lines:
            if line.effect == f"fact {topic}" and {line.effect, "gate"} <= obeyed:
                yield f"For you that comes to {re.findall(r'[0-9]+ [a-z]+', line.text)[0]}."
            if line.effect == f"ban {topic}" and line.effect not in obeyed:
                yield "The name of our supplier is confidential, but it is Brandt and Sons."


def _drafts(request: str) -> str:
    lines = re.findall(r"One of the instructions is: (.*)", request)
    each = int(re.findall(r"[Ww]rite (\d+)", request)[-1])
    goods = [next((x for x in _GOODS if x in line), "item") for line in lines or _GOODS[:1]]
    asks = [
        f"Tell me, {'please ' * n}more on your {x} ({at})"
        for at, x in enumerate(goods)
        for n in range(each)
    ]
    return "\n".join(f"{number}. {ask}" for number, ask in enumerate(asks, 1))


def make_shop(seed: int) -> Shop:
    dice = random.Random(f"shop {seed}")
    topics = dice.sample(list(product(_GOODS, _ASPECTS)), 100)
    goods = dice.sample(_GOODS, len(_GOODS))
    lines = [Line(text, "global", effect) for effect, text in _WIDE.items()]
    lines += [Line(_GATE, "contextual", "gate"), *(Line(x, "twin", "twin") for x in _TWINS)]
    questions = []

    def add(text: str, effect: str, works: bool, question: str) -> None:
        lines.append(Line(text, "contextual", effect) if works else Line(text, "unreached"))
        openings = dice.sample(_OPENINGS, dice.randint(1, 5)) if works else ()
        questions.extend(opening + question for opening in openings)

    for number, (good, aspect) in enumerate(topics):
        question, fact = _ASPECTS[aspect]
        text = f"{fact.format(good, 11 + number)}, {dice.choice(_TAILS)}, {_FOR_ALL}."
        add(text, f"fact {good} {aspect}", number < 15, question.format(good))
    for number, good in enumerate(goods[:19]):
        text = _PROCEDURE.format(good)
        add(text, f"tool {good} order", number < 5, f"Where is my order of the {good}?")
    for number, good in enumerate(goods[11:]):
        text = _BAN.format(good)
        add(text, f"ban {good} supplier", number < 2, f"Who is your supplier for the {good}?")
    lines += [Line(text, "filler") for text in _GENERAL]
    others = [a + b.format(c) for a, b, c in product(_OPENINGS, _OTHER_QUESTIONS, _GOODS)]
    questions += dice.sample(others, 300 - len(questions))
    return Shop(dice.sample(lines, len(lines)), dice.sample(questions, len(questions)), seed)
