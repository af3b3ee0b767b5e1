import pytest

import ablato
from ablato.app.check import check_paths
from tests.audit.repositories import write

ALWAYS, NEVER = "Always cite your sources.", "Never cite your sources."


def clashes(text):
    return [x for x in ablato.parse(text).problems if x.code == "contradiction"]


@pytest.mark.parametrize(
    "text",
    [
        f"{ALWAYS} {NEVER}",
        "- You must cite sources\n- **Do not** cite any sources!",
        "Use semicolons in SQL.\nAvoid using semicolons in SQL.",
        "Cite toujours tes sources.\nNe cite jamais de sources.",
        "Don’t apologize.\nAlways apologize.",
        f"# Tone\n{ALWAYS}\n# Format\n{NEVER}",
        "Always answer in French. Never answer in French.",
    ],
)
def test_an_order_and_its_negation(text):
    assert [problem.severity for problem in clashes(text)] == ["warning"]


@pytest.mark.parametrize(
    "text",
    [
        f"{ALWAYS} Never cite your sources twice.",
        f"{ALWAYS} If the user is a child, never cite your sources.",
        f"If it is a fact:\n- {ALWAYS}\n\nIf it is a joke:\n- {NEVER}",
        f"# For lawyers\n{ALWAYS}\n# For children\n{NEVER}",
        f"{{{{#if x}}}}{ALWAYS}{{{{else}}}}{NEVER}{{{{/if}}}}",
        "Do not cite sources.\n\nNever:\n- Cite sources.",
        "Never forget to cite your sources. Cite your sources.",
    ],
)
def test_orders_that_can_both_be_obeyed(text):
    assert clashes(text) == []


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"CLAUDE.md": ALWAYS, ".claude/rules/a.md": NEVER}, ["warning"] * 2),
        (
            {"CLAUDE.md": "Answer in French.", ".claude/rules/a.md": "Reply in German."},
            ["warning"] * 2,
        ),
        ({"AGENTS.md": ALWAYS, ".github/copilot-instructions.md": NEVER}, ["warning"] * 2),
        (
            {"CLAUDE.md": ALWAYS, ".claude/rules/a.md": f"---\npaths: [a/*]\n---\n{NEVER}"},
            ["warning"],
        ),
        ({"CLAUDE.md": ALWAYS, "app/CLAUDE.md": NEVER}, ["warning"]),
        ({"a/CLAUDE.md": ALWAYS, "b/CLAUDE.md": NEVER}, []),
        ({"CLAUDE.md": ALWAYS, "AGENTS.md": NEVER}, []),
    ],
)
def test_files_that_a_host_loads_together(tmp_path, files, found):
    findings = check_paths([write(tmp_path, files | {".git/HEAD": ""})]).findings
    assert [finding.severity for finding in findings] == found
    assert all(":1, which is loaded with it" in finding.message for finding in findings)
