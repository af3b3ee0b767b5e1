"""The store's tables, and the steps that bring an older store up to date."""

import sqlite3

MEASURED_TEXT = "iif(json_valid(result), json_extract(result, '$.prompt_text'), NULL)"
"""Of a row of `runs`."""

# Append only: a store's version is the number of steps that it has been through.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE replies (
            key TEXT PRIMARY KEY,
            reply TEXT NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        )""",
        """CREATE TABLE vectors (
            key TEXT PRIMARY KEY,
            vector BLOB NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        )""",
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL,
            is_focused INTEGER NOT NULL,
            is_repeatable INTEGER NOT NULL DEFAULT TRUE,
            result TEXT NOT NULL
        )""",
        "CREATE INDEX runs_by_path ON runs (path, id)",
        """CREATE TABLE baselines (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,
            record TEXT NOT NULL
        )""",
        "CREATE TABLE batches (id TEXT PRIMARY KEY, model TEXT NOT NULL, keys TEXT NOT NULL)",
        "CREATE TABLE log (number INTEGER PRIMARY KEY, entry TEXT NOT NULL, hash TEXT NOT NULL)",
    ),
    (f"CREATE INDEX runs_by_text ON runs ({MEASURED_TEXT})",),
    (
        """CREATE TABLE recordings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,
            recording TEXT NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        )""",
        "CREATE TABLE recorded_requests (recording INTEGER NOT NULL, request TEXT NOT NULL)",
    ),
)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    if version_of(connection) >= len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another process may have just done this.
        for done in range(version_of(connection), len(MIGRATIONS)):
            for statement in MIGRATIONS[done]:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {done + 1}")
