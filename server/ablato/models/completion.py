"""What a provider's adapter is, and what it gives back. This imports no other part of `models`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from ablato.chat import Reply, Request


@dataclass(frozen=True, slots=True)
class Tokens:
    input_tokens: int
    """The whole prompt, its cached parts included."""
    output_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Completion:
    reply: Reply
    usage: Tokens | None
    counts_whole_prompt: bool = True
    """False where the server read fewer tokens than the prompt can have."""


class Adapter(Protocol):
    @property
    def notes(self) -> Collection[str]:
        """How the requests had to differ from what was asked, beyond `known_limits`."""

    async def complete(self, request: Request) -> Completion:
        """Raises CallError where this call failed, and SetupError where every call would."""

    async def close(self) -> None: ...
