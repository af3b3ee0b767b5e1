"""What the store keeps of a recorded prompt. Add fields with a default, and rename none."""

from dataclasses import dataclass

from ablato.chat import Sent
from ablato.prompt.types import Slot, Traffic
from ablato.text.spans import Span


@dataclass(frozen=True, slots=True)
class Written:
    """A sentence as it stood in its file, by which it is found again."""

    file: str
    line: int
    text: str
    around: str | None = None
    """The words on either side. When they change, the app may send other text."""


@dataclass(frozen=True, slots=True)
class RecordedText:
    slot: Slot
    text: str
    """As one of the requests had it, input and all."""
    sentences: tuple[tuple[Span, Written | None], ...]
    """Those that every request had."""
    is_always_sent: bool


@dataclass(frozen=True, slots=True)
class Recording:
    model: str
    traffic: Traffic
    texts: tuple[RecordedText, ...]
    scripts: tuple[str, ...] = ()
    """The files that its command named, as the store names files."""


@dataclass(frozen=True, slots=True)
class RecordedRequest:
    number: int
    """Among all the calls that the command made."""
    sent: Sent
    reply: str
    called: tuple[str, ...]
    """The tools that the reply called."""
    key: int = 0
    """A hash of all but the prompt's own sentences, so that it outlasts an edit of those."""
