"""What a comment or a record may repeat, where a prompt's inputs may be real people's.

Nothing is searched for and masked. Only text that is known to come from the prompt, its settings
or Ablato itself gets through.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ablato.prompt import Prompt
from ablato.prompt.body import shareable_text
from ablato.prompt.literals.pieces import with_braces
from ablato.prompt.passages import unquoted
from ablato.prompt.scenarios.reading import MODEL_WRITTEN
from ablato.results import Change, Difference, RuleDifference, RunResult, SegmentResult, Usage
from ablato.rules import Rule
from ablato.subjects.pool import is_pool

_TABLES = (".csv", ".tsv", ".xlsx", ".jsonl")
_PLACE = re.compile(r"(.+):\d+(?: turn \d+)?")
_COUNTED = ("words", "lines", "list items", "headings", "emoji", "capitals", "negations")


def has_real_inputs(prompt: Prompt) -> bool:
    """A log, a pool, or a table of any size: it cannot be told from an export of real messages."""
    return (
        is_pool(prompt)
        or any(scenario.logged for scenario in prompt.settings.scenarios)
        or any(file.lower().endswith(_TABLES) for file in prompt.files)
    )


@dataclass(frozen=True)
class Quotable:
    """Reduces a comparison on real inputs to its figures, and the texts that are listed here."""

    prompt: Prompt
    texts: frozenset[str]

    @classmethod
    def of(
        cls, prompt: Prompt, rules: Iterable[Rule] = (), notes: Iterable[str] = ()
    ) -> "Quotable | None":
        """With an older version's `rules`, and `notes` on settings. None if all may be quoted."""
        labels = (rule.label for rule in (*prompt.rules, *rules))
        texts = frozenset({*labels, *notes, *_COUNTED})
        return cls(prompt, texts) if has_real_inputs(prompt) else None

    def difference(self, found: Difference) -> Difference:
        names = _places(self.prompt, [scenario.name for scenario in found.scenarios])
        scenarios = tuple(
            replace(
                x, name=names[x.name], changes=self._changes(x.changes), before=None, after=None
            )
            for x in found.scenarios
        )
        changes, rules = self._changes(found.changes), self.rules(found.rules)
        return replace(found, changes=changes, rules=rules, scenarios=scenarios)

    def rules(self, rules: Iterable[RuleDifference]) -> tuple[RuleDifference, ...]:
        return tuple(
            x if x.label in self.texts else replace(x, value=None, label=f"a row's own {x.kind}")
            for x in rules
        )

    def usage(self, usage: Usage) -> Usage:
        """Other notes, and errors, may hold a server's words, which may repeat an input."""
        notes = [note for note in usage.notes if note in self.texts]
        notes += ["Further notes are in the command's output."] * (len(notes) < len(usage.notes))
        notes.append("The inputs may be your users', so neither they nor the replies are quoted.")
        incomplete = usage.incomplete and "Replies are missing. The command's output says why."
        return Usage(usage.calls, usage.cost, tuple(notes), incomplete)

    def _changes(self, changes: Iterable[Change]) -> tuple[Change, ...]:
        return tuple(Change(x.kind, tuple(t for t in x.terms if t in self.texts)) for x in changes)


def segment_texts(prompt: Prompt) -> list[str]:
    """As the model reads them. A segment in source code may span comments, which this lacks."""
    return [with_braces(segment.text) for _, segment in unquoted(prompt)]


def recordable(run: RunResult, prompt: Prompt) -> RunResult:
    """On real inputs, with each scenario named by its place and without the rules of its row."""
    if not has_real_inputs(prompt):
        return run
    if prompt.traffic:  # A rule may quote a value that code put into the sentence.
        pairs = zip(run.segments, map(shareable_text, prompt.segments), strict=True)
        segments = tuple(replace(x, text=text, rules=()) for x, text in pairs)
        met = (effect.name for result in segments for effect in result.scenarios)
        return replace(
            run, segments=segments, scenarios=tuple(dict.fromkeys((*run.scenarios, *met)))
        )
    met = (effect.name for result in run.segments for effect in result.scenarios)
    names, stated = _places(prompt, [*run.scenarios, *met]), {rule.key for rule in prompt.rules}

    def reduced(result: SegmentResult) -> SegmentResult:
        rules = tuple(x for x in result.rules if Rule(x.kind, x.value, "auto").key in stated)
        effects = tuple(replace(x, name=names[x.name]) for x in result.scenarios)
        return replace(result, rules=rules, scenarios=effects)

    scenarios = tuple(names[name] for name in run.scenarios)
    return replace(run, scenarios=scenarios, segments=tuple(map(reduced, run.segments)))


def _places(prompt: Prompt, names: Sequence[str]) -> dict[str, str]:
    """For each name, one that only says where the scenario stands. A draft may echo an input."""
    files = set(map(_file_name, prompt.files))
    numbers = {x.name: number for number, x in enumerate(prompt.settings.scenarios, 1)}
    places, drafts = {}, 0
    for name in dict.fromkeys(names):
        if name not in numbers:
            drafts += 1
            places[name] = f"{MODEL_WRITTEN}{drafts}"
        elif (place := _PLACE.fullmatch(name)) and _file_name(place[1]) in files:
            places[name] = _file_name(name)
        else:
            places[name] = f"scenario {numbers[name]}"
    return places


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
