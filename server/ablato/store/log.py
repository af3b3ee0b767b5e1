"""The log of runs. Each entry's hash covers the one before, so an edit breaks the chain."""

import hashlib
from dataclasses import dataclass

from ablato.results import Calls
from ablato.store.connection import Database
from ablato.store.encoding import decode, encode

# As bytes, so that a row which is no longer valid text is still found and named.
_SELECT = "SELECT number, CAST(entry AS BLOB), CAST(hash AS BLOB) FROM log"


@dataclass(frozen=True)
class Entry:
    """Holds no key, and no text of a prompt or a reply."""

    at: str
    """When the run ended: ISO 8601, in UTC."""
    kind: str
    outcome: str
    user: str
    host: str
    origin: str
    folder: str
    ablato_version: str
    file: str
    prompt_hash: str
    model: str
    answered_by: tuple[str, ...]
    calls: Calls
    cost: float | None
    """Embeddings included."""
    embedding_calls: int = 0


@dataclass(frozen=True)
class Logged:
    number: int
    entry: Entry
    hash: str


@dataclass(frozen=True)
class Verification:
    sound_entries: int
    head: str | None
    """The hash of the last sound entry."""
    first_broken: int | None


class RunLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, entry: Entry) -> None:
        text = encode(entry)
        with self._database.transaction():
            last = self._database.rows(f"{_SELECT} ORDER BY number DESC LIMIT 1")
            number, _, previous = last[0] if last else (0, b"", b"")
            self._database.execute(
                "INSERT INTO log (number, entry, hash) VALUES (?, ?, ?)",
                number + 1,
                text,
                _link(previous, text.encode()).decode(),
            )

    def entries(self) -> list[Logged]:
        """Oldest first."""
        return [self._logged(*row) for row in self._database.rows(f"{_SELECT} ORDER BY number")]

    def verify(self) -> Verification:
        sound, head = 0, b""
        for number, text, stored_hash in self._database.rows(f"{_SELECT} ORDER BY number"):
            if number != sound + 1 or stored_hash != _link(head, text):
                return Verification(sound, head.decode() or None, first_broken=sound + 1)
            sound, head = number, stored_hash
        return Verification(sound, head.decode() or None, first_broken=None)

    def _logged(self, number: int, text: bytes, stored_hash: bytes) -> Logged:
        entry = decode(self._database, text, Entry, f"entry {number} of the log")
        return Logged(number, entry, stored_hash.decode(errors="replace"))


def _link(previous: bytes, text: bytes) -> bytes:
    return hashlib.sha256(previous + text).hexdigest().encode()
