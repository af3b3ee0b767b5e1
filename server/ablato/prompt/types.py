"""A parsed prompt. Offsets count code points, and spans exclude their end."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ablato.chat import Message, Reply, Sampling, Sent, Tool
from ablato.prompt.formats import format_of
from ablato.prompt.formats.format import Format
from ablato.rules import Rule
from ablato.text.lines import LINE_BREAK, LineIndex
from ablato.text.secrets import crossed_out
from ablato.text.spans import Location, Problem, Severity, Source
from ablato.text.yaml_scalars import Scalar

Granularity = Literal["sentence", "paragraph", "section"]
Columns = tuple[tuple[str, str], ...]
"""Our name for each of some columns of a table, and the table's own."""
Slot = tuple[str, ...]
"""Where some prose goes in the request. Empty for the prompt's own body. Else it opens with
`import`, `constant`, `partial`, `tool` or `schema`, and goes on with names from the outside in.
The messages of a recording are `system` and `user`."""
RequestPart = Literal["message", "tool", "schema"]
Expected = str | Mapping[str, object] | list[object]
"""A right answer: a text, some fields of a JSON object, or a list of which any one will do."""


@dataclass(frozen=True, slots=True)
class Section:
    """A heading or an XML element, with all that stands under it."""

    title: str
    level: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Layout:
    """How a segment sits in the text: what is needed to remove it or give it a neighbour."""

    bullet_width: int = 0
    separator: str = " "
    """Goes between the segment and an added sentence."""
    add_before: bool = False
    """True where a sentence after the segment would cut it off from what it introduces."""
    introduces: int = 0
    """How many of the next segments are the items of its list, or nested under it."""


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    start: int
    end: int
    rules: tuple[Rule, ...] = ()
    kept: bool = False
    conditional: bool = False
    """Inside a template block, so some scenarios may never send it."""
    section: int | None = None
    """The innermost section, as an index into `Prompt.sections`."""
    layout: Layout = Layout()
    context: tuple[str, ...] = ()
    """The lead-ins and earlier sentences that may narrow it to some inputs."""
    breaks: tuple[Rule, ...] = ()
    """The bans that no reply could keep while obeying it, as "Use emoji" breaks `no_emoji`."""
    line: int = 1
    file: str | None = None
    slot: Slot = ()

    @property
    def location(self) -> Location:
        return Location(self.file, self.start, self.end, self.line)

    @property
    def last_line(self) -> int:
        return self.line + len(LINE_BREAK.findall(self.text))


def part_of(slot: Slot) -> RequestPart:
    return "tool" if slot[:1] == ("tool",) else "schema" if slot[:1] == ("schema",) else "message"


@dataclass(frozen=True, slots=True)
class Passage:
    """A run of prose that is read by itself: a quoted message, a partial, a description."""

    scalar: Scalar
    """Its text, and how that is written in its file."""
    slot: Slot = ()
    file: str | None = None
    start: int = 0
    """Where the prose begins in the scalar's text."""
    above: tuple[str, ...] = ()
    """The headings over the tag that includes it."""
    condition: str | None = None
    """The template block around that tag."""
    segments: tuple[Segment, ...] = ()
    """With `sections`, at offsets into the scalar's text."""
    sections: tuple[Section, ...] = ()
    in_file: tuple[Segment, ...] = ()
    """The same segments as they are written in the file."""


@dataclass(frozen=True, slots=True)
class LoggedTurn:
    """What a log says followed a scenario. It helps to aim, and is never a baseline."""

    key: int
    """A hash of the conversation up to here."""
    reply: str
    next_tools: tuple[str, ...]
    """Those called in this turn or the next."""


@dataclass(frozen=True, slots=True)
class LoggedReply:
    """What the app once answered. Unlike a scenario, a question that came twice has two."""

    log: str
    record: int
    """Its number in the log, which in JSONL is its line."""
    turn: int
    reply: Reply
    instructions: str
    """The system prompt that the log gives, if any."""


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    user: str | None = None
    vars: Mapping[str, object] = field(default_factory=dict, hash=False)
    history: tuple[Message, ...] = ()
    rules: tuple[Rule, ...] = ()
    logged: LoggedTurn | None = None
    expected: Expected | None = field(default=None, hash=False)
    private_name: str = ""
    """Of a row that is named by its place, as it may hold a customer's words: the name that its
    text gives it. Hashes and samples rest on this. It is never shown or stored."""
    sent: Sent | None = None
    """The whole request, where it was recorded."""

    @property
    def latest_input(self) -> str:
        """What the user said last, with the values of the variables."""
        earlier = (message.text for message in reversed(self.history) if message.role == "user")
        return " ".join((self.user or next(earlier, ""), *map(str, self.vars.values()))).strip()


@dataclass(frozen=True, slots=True)
class Settings:
    model: str | None = None
    scenarios: tuple[Scenario, ...] = ()
    rules: tuple[Rule, ...] = ()
    keep: tuple[str, ...] = ()
    granularity: Granularity = "sentence"
    embeddings: Literal["tfidf", "voyage"] = "tfidf"
    max_tokens: int | None = None
    ignore_rules: tuple[str | Rule, ...] = ()
    """Whole kinds by name, and single rules."""
    defaults: Mapping[str, object] = field(default_factory=dict, hash=False)
    """The prompt's own defaults and samples, for variables that a scenario leaves out."""
    ignore_checks: tuple[str, ...] = ()
    """The codes of problems to silence."""
    declared: tuple[tuple[str, int, int], ...] = ()
    """The inputs that the prompt declares, with the span of each name."""
    tools: tuple[Tool, ...] = ()
    drafts: bool = True
    columns: Columns = ()
    sampling: Sampling = field(default=Sampling())
    own_temperature: float | None = None
    """The one that the prompt declares for its own host."""
    threads: tuple[str, ...] = ()
    """The variables that stand for the earlier turns."""
    answer: str | None = None
    """The part of a reply that `expected` is held against: a pattern, or a JSON path."""
    logged_replies: tuple[LoggedReply, ...] = ()
    is_memory: bool = False
    """Its host sends it as a message of the user's, ahead of the conversation."""


@dataclass(frozen=True, slots=True)
class Traffic:
    """Where a recorded prompt came from. Empty where only its record is at hand."""

    command: str = ""
    calls: int = 0
    url_variable: str = ""
    endpoint: str = ""
    """A hash of the address that the variable had."""
    changed: tuple[Location, ...] = ()
    """Where its files no longer say what was recorded."""
    cut: frozenset[int] = frozenset()
    """The segments that every request leaves out, to try a shorter prompt."""

    @property
    def is_outdated(self) -> bool:
        """Whether the app must be recorded before a run."""
        return bool(self.changed) or not self.calls


@dataclass(frozen=True, slots=True)
class Prompt:
    text: str
    """As it is written. To send, store or show it, take `safe_text`."""
    name: str
    segments: tuple[Segment, ...] = ()
    """Those of its own body, then those of its attachments."""
    sections: tuple[Section, ...] = ()
    """Of its own body."""
    rules: tuple[Rule, ...] = ()
    """The extracted rules, then the manual ones that hold for every scenario."""
    problems: tuple[Problem, ...] = ()
    settings: Settings = Settings()
    setup: str = ""
    """A stable hash of the settings and scenarios."""
    is_agent_file: bool = False
    variables: tuple[str, ...] = ()
    """The inputs that the template reads, in order of first use."""
    body_start: int = 0
    """Where the text after the front matter begins."""
    format: Format = field(default=format_of(""), repr=False)
    dialect: str = "plain"
    partials: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The text of each partial or include, by the name that the template uses."""
    missing_partials: tuple[str, ...] = ()
    """The files of those that were not found. Nothing can be rendered without them."""
    files: tuple[str, ...] = ()
    """The paths that loading it read or looked for, but for that of a buffer it was given."""

    required: tuple[str, ...] = ()
    """The variables that are printed whatever the scenario, and have no default."""
    attachments: tuple[Passage, ...] = ()
    """The prose that the request holds beside the prompt's own body."""
    sources: Mapping[str, Source] = field(default_factory=dict, hash=False)
    """The other files that hold it, by their paths, and as they are written."""
    user_variable: str | None = None
    """The variable that takes a scenario's message, where the prompt's last message has one."""
    traffic: Traffic | None = None
    """Set for a recording, which has no text of its own: all of it is attachments."""

    @property
    def own(self) -> "Prompt":
        """Without its attachments."""
        if not self.attachments:
            return self
        attached = sum(len(passage.in_file) for passage in self.attachments)
        return replace(
            self, segments=self.segments[: len(self.segments) - attached], attachments=()
        )

    def text_of(self, file: str | None) -> str:
        return self.sources[file].text if file else self.text

    def source_of(self, file: str | None) -> Source | None:
        return self.sources[file] if file else None

    def location_of(self, rule: Rule) -> Location:
        line = LineIndex(self.text_of(rule.file)).line(rule.start)
        return Location(rule.file, rule.start, rule.end, line)

    def problem(
        self, code: str, severity: Severity, message: str, place: Location | Segment | Rule
    ) -> Problem:
        """In whichever file that place lies."""
        return Problem(code, severity, message, place.start, place.end, self.source_of(place.file))

    @property
    def safe_text(self) -> str:
        return crossed_out(self.text)

    def with_safe_text(self) -> "Prompt":
        return replace(self, text=self.safe_text)

    def with_scenarios(self, scenarios: Iterable[Scenario]) -> "Prompt":
        return replace(self, settings=replace(self.settings, scenarios=tuple(scenarios)))

    def segment_at(self, offset: int, file: str | None = None) -> int | None:
        """Its position in `segments`. Where two meet, the later."""
        touching = [
            position
            for position, segment in enumerate(self.segments)
            if segment.start <= offset <= segment.end and segment.file == file
        ]
        return touching[-1] if touching else None

    def segments_touched(self, start: int, end: int, file: str | None = None) -> frozenset[int]:
        """A cursor touches the segment that it is in, or on whose marker it is."""
        if start == end and (position := self.segment_at(start, file)) is not None:
            return frozenset({position})
        return frozenset(
            position
            for position, segment in enumerate(self.segments)
            if segment.start - segment.layout.bullet_width < max(end, start + 1)
            and start < segment.end
            and segment.file == file
        )


@dataclass(frozen=True, slots=True)
class Variant:
    """An edit of a prompt, by segment index."""

    removed: frozenset[int] = frozenset()
    added: tuple[tuple[int, str], ...] = ()
    """Sentences, each placed beside the segment of that index."""
