"""The errors that reach users. Each message names the place and the cure."""

from typing import Literal

Cure = Literal["record", "key", "model", "problems", "calls", "cost", "again"]
"""What to set, look at or raise, for a front that can offer a button."""


class AblatoError(Exception):
    """Shown as one message, never as a traceback."""

    def __init__(self, message: str, cure: Cure | None = None) -> None:
        super().__init__(message)
        self.cure = cure


class InputError(AblatoError):
    """A prompt, its settings or its scenarios cannot be used as they are."""


class SetupError(AblatoError):
    """A key, model, endpoint, extra or the store is missing or refuses to work."""


class EmbeddingError(AblatoError):
    """An embedder cannot be used now. The message says why."""
