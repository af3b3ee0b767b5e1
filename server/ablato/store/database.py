"""What the store keeps: replies, vectors, verdicts, baselines and submitted batches."""

import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ablato.chat import Reply
from ablato.results import RunResult
from ablato.store.connection import Database, open_database
from ablato.store.encoding import decode, encode, path_bytes
from ablato.store.log import RunLog
from ablato.store.recordings import Recordings
from ablato.store.schema import MEASURED_TEXT

_IS_COMPLETE = """NOT is_focused AND instr(result, '"incomplete": null')"""
_FREEABLE = ("replies", "vectors", "recordings")
_IS_OLD = "julianday('now') - julianday(stored_at) >= ?"


@dataclass(frozen=True)
class StoredBaselines:
    text: str
    setup: str
    replies: dict[str, Reply]


@dataclass(frozen=True)
class Freeable:
    replies: int
    vectors: int
    recordings: int = 0


class Store:
    def __init__(self, database: Database) -> None:
        self.log, self.recordings = RunLog(database), Recordings(database)
        self._database = database
        self._execute = database.execute

    def has_reply(self, key: str) -> bool:
        return self._execute("SELECT 1 FROM replies WHERE key = ?", key) is not None

    def reply(self, key: str) -> Reply | None:
        stored = self._execute("SELECT CAST(reply AS BLOB) FROM replies WHERE key = ?", key)
        return None if stored is None else decode(self._database, stored, Reply, "a reply")

    def save_reply(self, key: str, reply: Reply) -> None:
        """The first reply stays: verdicts may already rest on it."""
        self._execute(
            "INSERT OR IGNORE INTO replies (key, reply) VALUES (?, ?)", key, encode(reply)
        )

    def vector(self, key: str) -> Sequence[float] | None:
        stored = self._execute("SELECT vector FROM vectors WHERE key = ?", key)
        try:
            return None if stored is None else struct.unpack(f"<{len(stored) // 4}f", stored)
        except (struct.error, TypeError) as error:
            raise self._database.damaged("a vector") from error

    def save_vector(self, key: str, vector: Sequence[float]) -> None:
        packed = struct.pack(f"<{len(vector)}f", *vector)
        self._execute("INSERT OR IGNORE INTO vectors (key, vector) VALUES (?, ?)", key, packed)

    def save_run(self, path: str, result: RunResult) -> None:
        self._execute(
            "INSERT INTO runs (path, is_focused, result) VALUES (?, ?, ?)",
            path_bytes(path),
            result.focus is not None,
            encode(result),
        )

    def current_runs(self, path: str) -> list[RunResult]:
        """The latest complete run of the whole prompt, if any, then the runs since."""
        return self._current_runs(path, "TRUE")

    def repeatable_runs(self, path: str) -> list[RunResult]:
        """The current runs since which nothing was freed, so that all their replies are here."""
        return self._current_runs(path, "is_repeatable")

    def last_complete_run(self, path: str) -> RunResult | None:
        """Of the whole prompt."""
        return next(iter(self._current_runs(path, _IS_COMPLETE)), None)

    def runs_of_text(self, text: str) -> list[tuple[str, RunResult]]:
        """For each file that was measured with this text, its latest such run. Newest first."""
        rows = self._database.rows(
            "SELECT path, CAST(result AS BLOB), max(id) FROM runs "
            f"WHERE {MEASURED_TEXT} = json_extract(?, '$') GROUP BY path ORDER BY 3 DESC",
            json.dumps(text),
        )
        return [(path.decode("utf-8", "surrogatepass"), self._run(run)) for path, run, _ in rows]

    def latest_runs_in(self, file: str) -> list[tuple[str, RunResult]]:
        """For each string of a source file that was measured, its latest run. Newest first."""
        rows = self._database.rows(
            "SELECT path, CAST(result AS BLOB), max(id) FROM runs WHERE path > ? AND path < ? "
            "GROUP BY path ORDER BY 3 DESC",
            path_bytes(f"{file}::"),
            path_bytes(f"{file}:;"),
        )
        return [(path.decode("utf-8", "surrogatepass"), self._run(run)) for path, run, _ in rows]

    def measured_paths(self) -> list[str]:
        rows = self._database.rows("SELECT DISTINCT path FROM runs")
        return [path.decode("utf-8", "surrogatepass") for (path,) in rows]

    def copy_runs(self, source: str, target: str, text: str | None = None) -> None:
        """With the baselines. `text` picks among the runs."""
        with self._database.transaction():
            self._execute(
                "INSERT INTO runs (path, is_focused, is_repeatable, result) "
                "SELECT ?1, is_focused, is_repeatable, result FROM runs WHERE path = ?2 "
                f"AND (?3 = 'null' OR {MEASURED_TEXT} = json_extract(?3, '$')) ORDER BY id",
                path_bytes(target),
                path_bytes(source),
                json.dumps(text),
            )
            self._execute(
                "REPLACE INTO baselines (path, record) "
                "SELECT ?, record FROM baselines WHERE path = ?",
                path_bytes(target),
                path_bytes(source),
            )

    def latest_run_id(self, path: str) -> int | None:
        """Grows with each run of `path`, and is cheap enough to poll."""
        run_id: int | None = self._execute(
            "SELECT max(id) FROM runs WHERE path = ?", path_bytes(path)
        )
        return run_id

    def save_baselines(self, path: str, baselines: StoredBaselines) -> None:
        self._execute(
            "REPLACE INTO baselines (path, record) VALUES (?, ?)",
            path_bytes(path),
            encode(baselines),
        )

    def baselines(self, path: str) -> StoredBaselines | None:
        stored = self._execute(
            "SELECT CAST(record AS BLOB) FROM baselines WHERE path = ?", path_bytes(path)
        )
        if stored is None:
            return None
        return decode(self._database, stored, StoredBaselines, "a record of baselines")

    def baselines_id(self, path: str) -> int | None:
        """Grows each time that they are replaced."""
        found: int | None = self._execute(
            "SELECT id FROM baselines WHERE path = ?", path_bytes(path)
        )
        return found

    def save_batch(self, model_key: str, batch_id: str, keys: Sequence[str]) -> None:
        self._execute(
            "REPLACE INTO batches (id, model, keys) VALUES (?, ?, ?)",
            batch_id,
            model_key,
            encode(list(keys)),
        )

    def open_batches(self, model_key: str) -> dict[str, list[str]]:
        """The keys of the replies that each submitted batch owes, oldest batch first."""
        rows = self._database.rows(
            "SELECT id, keys FROM batches WHERE model = ? ORDER BY rowid", model_key
        )
        return {each: decode(self._database, keys, list[str], "a batch") for each, keys in rows}

    def forget_batch(self, batch_id: str) -> None:
        self._execute("DELETE FROM batches WHERE id = ?", batch_id)

    def older_than(self, days: float) -> Freeable:
        return Freeable(
            *(self._execute(f"SELECT count(*) FROM {x} WHERE {_IS_OLD}", days) for x in _FREEABLE)
        )

    def free_older_than(self, days: float) -> Freeable:
        with self._database.transaction():
            for table in ("runs", "baselines"):  # Those of a recording repeat its words.
                self._execute(
                    f"DELETE FROM {table} WHERE path IN (SELECT path FROM recordings WHERE "
                    f"{_IS_OLD})",
                    days,
                )
            freed = Freeable(*(self._delete_old(table, days) for table in _FREEABLE))
            self.recordings.drop_orphans()
            if freed.replies or freed.vectors:
                # Runs share replies of any age, and which ones is not recorded.
                self._execute("UPDATE runs SET is_repeatable = FALSE WHERE is_repeatable")
        self._database.shrink()
        return freed

    def _delete_old(self, table: str, days: float) -> int:
        self._execute(f"DELETE FROM {table} WHERE {_IS_OLD}", days)
        return int(self._execute("SELECT changes()"))

    def _current_runs(self, path: str, condition: str) -> list[RunResult]:
        rows = self._database.rows(
            f"SELECT CAST(result AS BLOB) FROM runs WHERE path = ?1 AND {condition} AND id >= "
            f"coalesce((SELECT id FROM runs WHERE path = ?1 AND {_IS_COMPLETE} "
            "ORDER BY id DESC LIMIT 1), 0) ORDER BY id",
            path_bytes(path),
        )
        return [self._run(stored) for (stored,) in rows]

    def _run(self, stored: bytes) -> RunResult:
        return decode(self._database, stored, RunResult, "a run")


@contextmanager
def open_store() -> Iterator[Store]:
    with open_database() as database:
        yield Store(database)
