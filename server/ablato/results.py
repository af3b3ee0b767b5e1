"""What a run, a comparison and a pruning found. Plain data, from which every front is drawn.

Runs are stored under these field names: add fields with a default, and rename none.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ablato.prompt import Prompt, Segment
from ablato.prompt.body import Body
from ablato.prompt.editing import Texts
from ablato.prompt.types import Slot
from ablato.rules import Axis
from ablato.text.spans import Location

Method = Literal["controlled", "classic"]
Verdict = Literal[
    "critical",
    "high",
    "low",
    "contextual",
    "harmful",
    "redundant",
    "unused",
    "untested",
    "ignored",
    "inconclusive",
]
Reason = Literal[
    # ignored
    "no-effect",
    "disobeyed",
    "default",
    # untested
    "unbroken-ban",
    "unreached",
    "no-tools",
    "no-test",
    # inconclusive
    "missing-replies",
    "unclear",
    "noise",
    "flaky",
]
ChangeKind = Literal[
    "rule-fails",
    "rule-passes",
    "loses",
    "gains",
    "more",
    "less",
    "wording",
    "calls",
    "skips",
    "differs",
    "settles",
    "right",
    "wrong",
    "fails",
]
METHOD_VERSION = 3
"""A run starts only from one of the same version."""
_FIRST_BOUNDED_METHOD = 2
"""Before it, `ignored` only meant that no effect had shown."""


def reply_limit(max_tokens: int, is_recorded: bool) -> tuple[str, str]:
    """Its name, and how to raise it. A recorded request keeps the limit that its app set."""
    if is_recorded:
        return "your app's token limit", "Raise it there, and record again."
    return f"the limit of {max_tokens} tokens", "Raise max_tokens in the settings."


def cut_off_note(max_tokens: int, is_recorded: bool = False) -> str:
    limit, cure = reply_limit(max_tokens, is_recorded)
    return f"Replies were cut off at {limit}, so a change to their ends could not be seen. {cure}"


@dataclass(frozen=True)
class Change:
    """What happens to the replies without a segment."""

    kind: ChangeKind
    terms: tuple[str, ...] = ()
    """The rule's label, the words or tools lost or gained, or what grows, shrinks or differs."""


@dataclass(frozen=True)
class AxisEffect:
    impact: float
    activation: float


@dataclass(frozen=True)
class RuleEffect:
    kind: str
    value: Any
    source: str
    with_segment: float | None
    """The pass rate with the whole prompt; None where the rule never applied."""
    without_segment: float | None
    stated_here: bool = False
    """The rule was extracted from this very segment."""
    backfires: bool = False
    """Confirmed to pass more often without the segment."""


@dataclass(frozen=True)
class ScenarioEffect:
    name: str
    impact: float | None
    affected: bool
    axes: dict[Axis, float | None]


@dataclass(frozen=True)
class ReplyPair:
    scenario: str
    baseline: str
    ablation: str
    control: str | None = None
    """Where no effect was found, a second reply with the segment, to show the noise."""


@dataclass(frozen=True)
class Accuracy:
    """The share of right answers, before and after a removal or an edit."""

    before: float
    after: float
    interval: tuple[float, float]
    """The 90% interval of the change."""


@dataclass(frozen=True)
class Sign:
    """How a confirmed effect shows in a reply, so that a later run can check that it holds."""

    kind: ChangeKind
    terms: tuple[str, ...]
    appears: bool
    """Without the segment one of these features appears, or else all are gone."""
    scenarios: tuple[str, ...]


@dataclass(frozen=True)
class SegmentResult:
    """A figure that was not measured is None."""

    text: str
    start: int
    end: int
    verdict: Verdict
    reason: Reason | None = None
    impact: float | None = None
    interval: tuple[float, float] | None = None
    raw_impact: float | None = None
    spread: float | None = None
    activation: float | None = None
    axes: dict[Axis, AxisEffect | None] = field(default_factory=dict)
    rules: tuple[RuleEffect, ...] = ()
    scenarios: tuple[ScenarioEffect, ...] = ()
    partners: tuple[int, ...] = ()
    """Positions in `RunResult.segments` of the twins of a redundant segment."""
    example: ReplyPair | None = None
    """The pair of replies that bears out the verdict."""
    changes: tuple[Change, ...] = ()
    """Confirmed on fresh replies; for a redundant segment, once its twins are gone too."""
    group_size: int | None = None
    """Set where the figures are those of a group that it was cleared with."""
    replies: int | None = None
    """How many replies without it the figures rest on."""
    cut_off: bool = False
    """It is inconclusive because replies ended at the token limit."""
    accuracy: Accuracy | None = None
    sign: Sign | None = None
    carried: bool = False
    """The verdict is an earlier run's."""
    other_examples: tuple[ReplyPair, ...] = ()
    """A pair from each of a few other scenarios."""
    inputs: int | None = None
    """On how many of the user's inputs its removal changed nothing."""
    touches_at_most: float | None = None
    """The upper bound on the share of the pool that it changes."""
    drafts: int = 0
    """How many inputs were drafted for it, in vain."""
    line: int = 1
    file: str | None = None
    slot: Slot = ()

    @property
    def location(self) -> Location:
        return Location(self.file, self.start, self.end, self.line)

    def at(self, segment: Segment) -> "SegmentResult":
        """The same result, of that segment where it stands now."""
        return replace(
            self,
            text=segment.text,
            start=segment.start,
            end=segment.end,
            line=segment.line,
            file=segment.file,
            slot=segment.slot,
        )


@dataclass(frozen=True)
class Measurement:
    segments: tuple[SegmentResult, ...]
    noise: float | None
    notes: tuple[str, ...]
    """What these verdicts cannot show."""
    scenarios: tuple[str, ...] = ()
    """Those that all segments met, then those that were found to need one."""
    drafted: "tuple[Drafted, ...]" = ()


@dataclass(frozen=True)
class Drafted:
    """The inputs that the model wrote for a segment, which later runs use again."""

    wording: str | None
    """None for typical inputs."""
    inputs: tuple[tuple[str, str | None, dict[str, Any]], ...]
    """The name, message and variables of each."""


@dataclass(frozen=True)
class Calls:
    made: int = 0
    cached: int = 0
    failed: int = 0

    def __add__(self, other: "Calls") -> "Calls":
        return Calls(self.made + other.made, self.cached + other.cached, self.failed + other.failed)


@dataclass(frozen=True)
class RunResult:
    prompt_text: str
    """The prompt's own file, as it was measured."""
    setup: str
    """`Prompt.setup` at the time: when it differs now, the verdicts are stale."""
    model: str
    method: Literal[Method, "command"]
    embeddings: str
    scenarios: tuple[str, ...]
    segments: tuple[SegmentResult, ...]
    calls: Calls
    cost: float | None
    """Dollars spent by this run; None where the price is unknown."""
    finished_at: str
    """ISO 8601, in UTC."""
    noise: float | None = None
    """The mean semantic distance between replies to prompts that mean the same."""
    notes: tuple[str, ...] = ()
    """What the reader must know: a fallback, an adapted request, a limit of these verdicts."""
    incomplete: str | None = None
    """Why the run ended early or lacks replies, and how to go on."""
    thorough: bool = False
    focus: tuple[int, ...] | None = None
    """Where only some segments were measured, their positions. The others' results say nothing."""
    answered_by: tuple[str, ...] = ()
    """The names that the provider reported. Of several, the verdicts are the last one's."""
    method_version: int = 1
    drafts: bool = False
    """Whether it was free to draft inputs."""
    pool: int | None = None
    """The number of scenarios, where they were a pool."""
    edits: int = 0
    """How many runs in a row have carried verdicts over."""
    scenarios_hash: str | None = None
    body: Body | None = None
    """What was measured, where the run is from a record that tells."""
    drafted: tuple[Drafted, ...] = ()
    endpoint: str | None = None
    """A hash of the address that answered. None where the run does not tell."""
    epoch: int = 0
    """Replies are shared only within one epoch. `--full`, or a new model, begins another."""
    imports: tuple[str, ...] = ()
    """The text of each file that it imported."""
    frame: str = ""
    """`frame_hash` at the time: while it is the same, verdicts can be carried over an edit."""

    @property
    def is_from_older_method(self) -> bool:
        return self.method_version < _FIRST_BOUNDED_METHOD

    @property
    def measured(self) -> list[SegmentResult]:
        return [self.segments[position] for position in self.focus or range(len(self.segments))]

    @property
    def usage(self) -> "Usage":
        return Usage(self.calls, self.cost, self.notes, self.incomplete)


@dataclass(frozen=True)
class Usage:
    """Calls, cost and notes of one job."""

    calls: Calls = field(default_factory=Calls)
    cost: float | None = 0.0
    notes: tuple[str, ...] = ()
    incomplete: str | None = None

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            tuple(dict.fromkeys(self.notes + other.notes)),
            self.incomplete or other.incomplete,
        )


@dataclass(frozen=True)
class Estimate:
    """What a job should take, without stored replies. A cost of None is an unknown price."""

    calls: int
    ceiling: int
    cost: float | None
    cost_ceiling: float | None
    is_free: bool
    within_caps: int | None = None
    """Where the caps cannot pay for all the calls, about how many they can."""

    @property
    def needs_consent(self) -> bool:
        return self.ceiling > 0 and not self.is_free


@dataclass(frozen=True)
class RuleDifference:
    kind: str
    value: Any
    label: str
    before: float | None
    """The pass rate; None where the rule never applied."""
    after: float | None
    changed: bool
    """Confirmed on further replies. Any other move may be chance."""

    @property
    def rise(self) -> float:
        return 0.0 if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True)
class ScenarioDifference:
    name: str
    impact: float | None
    changes: tuple[Change, ...]
    """Those confirmed to show here."""
    before: str | None
    """The reply to each version exactly as it is written."""
    after: str | None


@dataclass(frozen=True)
class Difference:
    impact: float
    interval: tuple[float, float]
    noise: float
    changes: tuple[Change, ...]
    """Confirmed, in any scenario."""
    is_settled: bool
    """False where a change was neither confirmed nor ruled out, or a scenario lacks replies."""
    rules: tuple[RuleDifference, ...]
    scenarios: tuple[ScenarioDifference, ...]
    replies: int
    """To the new version."""
    bound: float | None
    """Set where nothing changed: a change in this share of the replies would have been seen."""
    cut_off: bool
    accuracy: Accuracy | None = None
    harms: tuple[str, ...] = ()
    """The kinds of thing that changed with nothing to show that the new reply is as good."""

    @property
    def worse(self) -> list[str]:
        """The rules that pass less often, the accuracy if it fell, and the other harms."""
        return [*self._moved(-1, "wrong"), *self.harms]

    @property
    def better(self) -> list[str]:
        return self._moved(1, "right")

    def _moved(self, way: int, kind: ChangeKind) -> list[str]:
        moved = [x.label for x in self.rules if x.changed and way * x.rise > 0]
        is_confirmed = any(change.kind == kind for change in self.changes)
        if (
            is_confirmed
            and self.accuracy
            and way * (self.accuracy.after - self.accuracy.before) > 0
        ):
            moved.append("accuracy")
        return moved


WhyPutBack = Literal["needed", "unclear", "untested", "lead-in"]


@dataclass(frozen=True)
class PutBack:
    position: int
    why: WhyPutBack
    changes: tuple[Change, ...] = ()
    """What happened to the replies without it."""


@dataclass(frozen=True)
class Verified:
    removed: frozenset[int] = frozenset()
    put_back: tuple[PutBack, ...] = ()
    difference: Difference | None = None
    """Between the prompt and what is left of it; None where nothing is removed."""
    cut_off: bool = False


@dataclass(frozen=True)
class Saving:
    """Estimated input tokens for one call, as a mean over the scenarios."""

    tokens_before: int
    tokens_after: int
    dollars_a_thousand_calls: float | None
    """None where the price is unknown."""


@dataclass(frozen=True)
class Tier:
    """The segments that one choice of `prune` would try to remove."""

    kind: str
    positions: frozenset[int]
    saving: Saving


@dataclass(frozen=True)
class Pruning:
    prompt: Prompt
    model: str
    run: RunResult | None
    """None where lines were named, and the prompt was never measured."""
    texts: Texts
    """The files afterwards."""
    removed: frozenset[int]
    untested: frozenset[int]
    """Those of the removed that no scenario called for."""
    put_back: tuple[PutBack, ...]
    difference: Difference | None
    saving: Saving
    usage: Usage
    tiers: tuple[Tier, ...] = ()


@dataclass(frozen=True)
class Wording:
    text: str
    tokens: int
    difference: Difference | None
    """From the prompt as it is; None where replies are missing."""
    is_drafted: bool


@dataclass(frozen=True)
class Rewording:
    prompt: Prompt
    position: int
    wordings: tuple[Wording, ...]
    winner: Wording | None
    """Better, and so again on fresh replies."""
    texts: Texts
    """The files afterwards."""
    usage: Usage
