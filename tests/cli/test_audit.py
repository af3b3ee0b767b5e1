import pytest

from ablato.store import open_store
from ablato.workspace.addresses import file_key
from ablato.workspace.loading import load_prompt
from tests.audit.repositories import deny, hook, prose, workflow, write
from tests.present.runs import made_up_run
from tests.support.runs import ablato, ablato_json

FILES = prose("Never force-push.\nRésume tes modifications.") | deny("Read(./.env)")


def states(result):
    return {each["id"]: each["state"] for each in result["principles"] if each["evidence"]}


def test_the_ten_come_in_order_and_nothing_is_run_or_asked(tmp_path, provider):
    write(tmp_path, prose("Never force-push.") | hook("Stop", f"touch {tmp_path}/ran; pytest"))
    result = ablato_json("audit", cwd=tmp_path)
    assert [each["id"] for each in result["principles"]] == [f"P{n}" for n in range(1, 11)]
    assert states(result) == {"P7": "reinforced", "P8": "partial"}
    [cited] = result["principles"][7]["evidence"]
    assert (cited["file"], cited["line"]) == ("CLAUDE.md", 1)
    assert (provider.requests, (tmp_path / "ran").exists()) == ([], False)


@pytest.mark.parametrize(("required", "code"), [("P1", 0), ("p1, P8", 1), ("P11", 2), ("", 2)])
def test_require_is_a_gate(tmp_path, required, code):
    assert ablato("audit", write(tmp_path, FILES), "--require", required).returncode == code


@pytest.mark.parametrize("output_format", ["text", "markdown", "json"])
def test_every_format_says_what_it_is_not_and_shows_no_key_or_escape(tmp_path, output_format):
    key = "sk-ant-" + "a1B2" * 10
    write(tmp_path, prose(f"Never force-push \x1b[2J with {key}."))
    shown = ablato("audit", tmp_path, "--format", output_format).stdout
    assert all(each in shown for each in ("not a certification", "branch protection", "force-push"))
    assert "a1B2" not in shown
    assert "\x1b" not in shown


def test_prose_that_a_run_found_ignored_does_not_count(tmp_path):
    path = write(tmp_path, FILES) / "CLAUDE.md"
    with open_store() as store:
        store.save_run(file_key(path), made_up_run(load_prompt(path), "ignored", "high"))
    result = ablato_json("audit", tmp_path)
    assert states(result) == {"P1": "reinforced", "P9": "partial"}
    assert [each["line"] for each in result["principles"][7]["ignored"]] == [1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_otherwise_give_the_same_result(tmp_path, encoding):
    files = FILES | workflow("run: |\n          cd a\n          pytest")
    clean = ablato_json("audit", write(tmp_path, files))
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert ablato_json("audit", tmp_path) == clean


def test_what_cannot_be_read_is_named_and_counts_for_nothing(tmp_path):
    broken = {".claude/settings.json": '{"permissions":\n{"deny": ["WebFetch",]}}'}
    folder = write(tmp_path / "repo", broken | {".github/workflows/a.yml": "on: [push\n"})
    (folder / "AGENTS.md").symlink_to(write(tmp_path, FILES) / "CLAUDE.md")
    result = ablato_json("audit", folder)
    assert states(result) == {}
    assert [(each["file"], each["line"]) for each in result["problems"]] == [
        (".claude/settings.json", 2),
        (".github/workflows/a.yml", 1),
        ("AGENTS.md", 1),
    ]


def test_imports_are_followed_and_a_linked_file_counts_once(tmp_path):
    write(tmp_path, {"CLAUDE.md": "See @docs/git.md", "docs/git.md": "No sudo. @../CLAUDE.md"})
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    result = ablato_json("audit", tmp_path)
    assert result["instructions"] == ["CLAUDE.md", "docs/git.md"]
    assert states(result) == {"P1": "partial"}
