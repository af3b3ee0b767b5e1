"""A check on a reply, and where it came from."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

from ablato.chat import Reply
from ablato.rules.kind import Axis
from ablato.rules.kinds import KINDS

_LABEL_WIDTH = 28


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    value: Any
    source: Literal["auto", "manual"]
    condition: str | None = None
    start: int = 0
    end: int = 0
    """With `start`, the span of the segment or the setting that states the rule."""
    file: str | None = None

    def __hash__(self) -> int:
        # The value may be a list or a mapping.
        return hash((self.kind, self.source, self.condition, self.start, self.end))

    @property
    def key(self) -> Hashable:
        """Equal for two rules that check the same thing, however each is spelt."""
        return self.kind, KINDS[self.kind].value_type.identity(self.value)

    @property
    def axis(self) -> Axis:
        return KINDS[self.kind].axis

    @property
    def is_ban(self) -> bool:
        """Whether it forbids something that a reply shows only when tempted."""
        return KINDS[self.kind].is_ban

    @property
    def label(self) -> str:
        """Short enough for an inlay hint."""
        kind = KINDS[self.kind]
        label = self._fill(kind.label)
        if len(label) <= _LABEL_WIDTH:
            return label
        return label[: _LABEL_WIDTH - 2].rstrip() + ('…"' if label.endswith('"') else "…")

    @property
    def description(self) -> str:
        """One sentence of plain text."""
        condition = f" ({self.condition})" if self.condition else ""
        return f"The reply must {self._fill(KINDS[self.kind].demand)}{condition}."

    def check(self, reply: str) -> bool | None:
        """Pass, fail or does not apply. A conditional rule never fails: it may not have applied."""
        passed = self.observe(Reply(reply))
        return None if self.condition and not passed else passed

    def observe(self, reply: Reply) -> bool | None:
        """Like `check`, whatever the condition, and None for what this reply cannot show."""
        kind = KINDS[self.kind]
        only_calls = bool(reply.tool_calls) and not reply.text.strip()
        if not reply.is_usable or (only_calls and kind.reads_text):
            return None
        return kind.check(self.value, reply)

    def _fill(self, template: str) -> str:
        shown = KINDS[self.kind].value_type.show(self.value)
        plural = "" if self.value == 1 else "s"
        return template.replace("(s)", plural).format(" ".join(shown.split()))
