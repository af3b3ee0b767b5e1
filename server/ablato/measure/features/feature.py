"""The one type for anything that a reply can show, and what its readers may know."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import median, mode
from typing import NamedTuple

from ablato.chat import Reply
from ablato.results import ChangeKind
from ablato.rules import Axis, Rule


class Feature(NamedTuple):
    term: str
    """What a user would call it."""
    axis: Axis
    gained: ChangeKind = "gains"
    """How to say that more replies show it."""
    lost: ChangeKind | None = "loses"
    """None where fewer replies showing it is no change in itself."""
    is_decision: bool = False
    """Something that a program or a person acts on, so a change in it must be ruled out."""
    rule: int | None = None
    """The position of its rule among the run's checks."""

    @property
    def is_goal(self) -> bool:
        """A rule's outcome or a right answer: what can be better or worse, and not just differ."""
        return self.rule is not None or self.gained in ("right", "wrong")


Choices = Callable[[Reply], Mapping[str, str]]
"""The value that a reply gives to each of some names, such as its fields. Both in plain words."""


class Usual:
    """One input's rules and right answer, and what its baselines do."""

    def __init__(
        self,
        rules: Mapping[int, Rule],
        baselines: Sequence[Reply],
        expected: object = None,
        answer: str | None = None,
    ) -> None:
        self.rules, self.expected, self.answer = rules, expected, answer
        self._baselines = baselines
        self._choices: dict[Choices, dict[str, str]] = {}
        self._medians: dict[Callable[[Reply], float], float] = {}

    def median(self, count: Callable[[Reply], float]) -> float:
        if count not in self._medians:
            self._medians[count] = median(map(count, self._baselines))
        return self._medians[count]

    def choices(self, reply: Reply, choose: Choices, like: Feature) -> Iterator[Feature]:
        """Each value, as a feature `like` this one, and each departure from the usual value.

        A value that varies anyway, as an id does, departs in most replies, so it is not steady.
        """
        if choose not in self._choices:
            self._choices[choose] = _commonest([choose(reply) for reply in self._baselines])
        usual, made = self._choices[choose], choose(reply)
        for name in {*usual, *made}:
            value, expected = made.get(name, ""), usual.get(name, "")
            if value:
                yield like._replace(term=value, is_decision=False)
            if value != expected:
                yield Feature(name, like.axis, "differs", "settles", is_decision=True)


Reader = Callable[[Reply, Usual], Iterable[Feature]]
"""Gives the features of one kind that a reply shows."""


def _commonest(choices: Sequence[Mapping[str, str]]) -> dict[str, str]:
    return {name: mode(x.get(name, "") for x in choices) for name in set().union(*choices)}
