"""What repeats a list of the server's is up to date, and the manual's links lead somewhere."""

import re
from pathlib import Path

import pytest

from ablato import lsp
from ablato.prompt.formats import PATTERNS
from tools.generate import generated_files

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_generated_files_are_up_to_date():
    for path, text in generated_files().items():
        assert read(path) == text, "Run `make generated`."


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_hook_knows_each_file(pattern):
    hook = re.search("files: '(.+)'", read(".pre-commit-hooks.yaml"))[1]
    assert re.search(hook, "docs/" + pattern.replace("*", "a"))
    assert not re.search(hook, "docs/README.md")


def test_the_manual_explains_each_command_of_the_server():
    assert [name for name in lsp.COMMANDS if f"`{name}`" not in read("docs/editor.md")] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        titles = re.findall(r"(?m)^#+ (.+)", read(target)) if anchor else [""]
        assert anchor in {re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in titles}
