"""The recorded prompts and their requests, which hold customers' words."""

from collections.abc import Iterable

from ablato.prompt.recordings.types import RecordedRequest, Recording
from ablato.store.connection import Database
from ablato.store.encoding import decode, encode, path_bytes


class Recordings:
    def __init__(self, database: Database) -> None:
        self._database, self._execute = database, database.execute

    def save(self, path: str, recording: Recording, requests: Iterable[RecordedRequest]) -> None:
        """In place of any earlier one of that name."""
        with self._database.transaction():
            self._execute(
                "REPLACE INTO recordings (path, recording) VALUES (?, ?)",
                path_bytes(path),
                encode(recording),
            )
            self.drop_orphans()
            number = self.id_of(path)
            for request in requests:
                self._execute(
                    "INSERT INTO recorded_requests VALUES (?, ?)", number, encode(request)
                )

    def id_of(self, path: str) -> int | None:
        """Grows each time that it is recorded again."""
        found: int | None = self._execute(
            "SELECT id FROM recordings WHERE path = ?", path_bytes(path)
        )
        return found

    def get(self, path: str) -> Recording | None:
        stored = self._execute("SELECT recording FROM recordings WHERE path = ?", path_bytes(path))
        return None if stored is None else decode(self._database, stored, Recording, "a recording")

    def requests(self, path: str) -> list[RecordedRequest]:
        rows = self._database.rows(
            "SELECT request FROM recorded_requests WHERE recording = ? ORDER BY rowid",
            self.id_of(path),
        )
        return [decode(self._database, x, RecordedRequest, "a recorded request") for (x,) in rows]

    def paths(self) -> list[str]:
        rows = self._database.rows("SELECT path FROM recordings ORDER BY path")
        return [path.decode("utf-8", "surrogatepass") for (path,) in rows]

    def rename(self, old: str, new: str) -> None:
        self._execute(
            "UPDATE OR IGNORE recordings SET path = ? WHERE path = ?",
            path_bytes(new),
            path_bytes(old),
        )

    def drop_orphans(self) -> None:
        self._execute(
            "DELETE FROM recorded_requests WHERE recording NOT IN (SELECT id FROM recordings)"
        )
