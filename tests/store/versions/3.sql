-- A store as version 3 wrote it. Never edit it.
-- migrations: 844953d4f1fcebb05fcf06b5cded8d06c1c6e8344d473c4ce6e2fda58ed7d688
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE baselines (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,
            record TEXT NOT NULL
        );
INSERT INTO "baselines" VALUES(1,X'73686F702E70726F6D7074','{"text": "Sois bref", "setup": "s", "replies": {"a": {"text": "Oui.", "truncated": true, "tool_calls": [{"name": "find", "arguments": "{}"}]}}}');
CREATE TABLE batches (id TEXT PRIMARY KEY, model TEXT NOT NULL, keys TEXT NOT NULL);
INSERT INTO "batches" VALUES('batch_1','a/b','["k"]');
CREATE TABLE log (number INTEGER PRIMARY KEY, entry TEXT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "log" VALUES(1,'{"at": "2026-01-01T00:00:00+00:00", "kind": "run", "outcome": "complete", "user": "user", "host": "host", "origin": "terminal", "folder": "project", "ablato_version": "0.1.0", "file": "shop.prompt", "prompt_hash": "0000000000000000000000000000000000000000000000000000000000000000", "model": "a/b", "answered_by": ["b-1"], "calls": {"made": 1, "cached": 0, "failed": 0}, "cost": 0.25}','f1cf92212070200a45bb001387009341d5be8ff3f03890b8bd1fceab52124ec2');
CREATE TABLE recorded_requests (recording INTEGER NOT NULL, request TEXT NOT NULL);
CREATE TABLE recordings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,
            recording TEXT NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        );
CREATE TABLE replies (
            key TEXT PRIMARY KEY,
            reply TEXT NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        );
INSERT INTO "replies" VALUES('r','{"text": "Oui.", "truncated": true, "tool_calls": [{"name": "find", "arguments": "{}"}]}','2026-12-25 11:34:50');
CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL,
            is_focused INTEGER NOT NULL,
            is_repeatable INTEGER NOT NULL DEFAULT TRUE,
            result TEXT NOT NULL
        );
INSERT INTO "runs" VALUES(1,X'73686F702E70726F6D7074',0,1,'{"prompt_text": "Sois bref \ud83d\ude42", "setup": "s", "model": "a/b", "method": "classic", "embeddings": "tfidf", "scenarios": ["a"], "segments": [{"text": "Sois bref \ud83d\ude42", "start": 0, "end": 11, "verdict": "ignored", "reason": "no-effect", "impact": 0.02, "interval": [0.0, 0.06], "raw_impact": null, "spread": null, "activation": null, "axes": {"structural": null, "semantic": {"impact": 0.02, "activation": 0.0}}, "rules": [{"kind": "max_words", "value": 40, "source": "manual", "with_segment": 1.0, "without_segment": null, "stated_here": false, "backfires": false}], "scenarios": [{"name": "a", "impact": null, "affected": false, "axes": {"semantic": 0.1}}], "partners": [1], "example": {"scenario": "a", "baseline": "Oui.", "ablation": "Non."}, "changes": [], "group_size": null}], "calls": {"made": 1, "cached": 0, "failed": 0}, "cost": null, "finished_at": "t", "noise": null, "notes": [], "incomplete": null, "thorough": false, "focus": null}');
CREATE TABLE vectors (
            key TEXT PRIMARY KEY,
            vector BLOB NOT NULL,
            stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
        );
INSERT INTO "vectors" VALUES('v',X'0000003F000080BF','2026-12-25 11:34:50');
CREATE INDEX runs_by_path ON runs (path, id);
CREATE INDEX runs_by_text ON runs (iif(json_valid(result), json_extract(result, '$.prompt_text'), NULL));
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('baselines',1);
COMMIT;
