"""A record held against its prompt: which segments are gone, and which stand in another place."""

from dataclasses import dataclass, replace
from functools import cached_property

from ablato.lint import bodiless
from ablato.lint.lost_text import Found, find
from ablato.lint.sentences import Sentence, sentences_of
from ablato.prompt import Prompt
from ablato.prompt.attaching import with_attachments
from ablato.prompt.body import Body, body_of
from ablato.prompt.hashing import IN_THE_SETUP
from ablato.prompt.places import Place
from ablato.results import RunResult

_NEEDED = ("critical", "high", "contextual")


@dataclass(frozen=True)
class Move:
    position: int
    """In `Prompt.segments`."""
    then: Place
    now: Place


class Drift:
    """Recorded segments are given by their positions in `RunResult.segments`."""

    def __init__(self, prompt: Prompt, run: RunResult) -> None:
        # Without segments in partials and descriptions, a record has only a hash of their text.
        if not any(result.slot[:1] in IN_THE_SETUP for result in run.segments):
            known = [x for x in prompt.attachments if x.slot[:1] not in IN_THE_SETUP]
            prompt = with_attachments(prompt.own, known)
        self.prompt, self.run = prompt, run
        self.needed = {i for i, result in enumerate(run.segments) if result.verdict in _NEEDED}
        self.body = body_of(prompt)
        self.recorded_body = run.body or bodiless.stand_in(run, prompt, self.body)
        self.then, self.now = self.sentences(self.recorded_body), self.sentences(self.body)
        self.found = self.found_in(self.now)

    def sentences(self, body: Body) -> tuple[Sentence, ...]:
        """Without their places, where the record has none to compare them with."""
        if self.run.body:
            return sentences_of(body)
        return tuple(replace(x, place=Place("system")) for x in sentences_of(body))

    def found_in(self, sentences: tuple[Sentence, ...]) -> Found:
        return find(self.then, sentences, self.needed)

    @cached_property
    def gone(self) -> set[int]:
        """Removed or reworded, in whole or in part."""
        return {x.segment for index, x in enumerate(self.then) if index not in self.found}

    @cached_property
    def positions(self) -> dict[int, int]:
        """Where each of the others starts now."""
        pairs = sorted((self.found.in_place | self.found.moved).items(), reverse=True)
        starts = {self.then[then].segment: self.now[now].segment for then, now in pairs}
        return {index: starts[index] for index in sorted(starts.keys() - self.gone)}

    @cached_property
    def moved(self) -> dict[int, Move]:
        if not self.run.body:
            proven = bodiless.moves(self.run, self.prompt, self.positions, self.needed)
            return {index: Move(self.positions[index], *pair) for index, pair in proven.items()}
        pairs = ((self.then[then], self.now[now]) for then, now in self.found.moved.items())
        return {
            then.segment: Move(now.segment, then.place, now.place)
            for then, now in pairs
            if then.segment not in self.gone
        }

    @cached_property
    def added(self) -> list[int]:
        """The positions in `Prompt.segments` of those with words that the record lacks."""
        # Text that was only wrapped anew is cut into other sentences, and is not new.
        known = " ".join(sentence.text for sentence in self.then)
        matched = {*self.found.in_place.values(), *self.found.moved.values()}
        new = (x for at, x in enumerate(self.now) if at not in matched and x.text not in known)
        return sorted({sentence.segment for sentence in new})
