"""Instructions for coding agents, which read them as they are: braces there are quoted code."""

from ablato.prompt.formats.format import Format
from ablato.text.spans import Problem

_NAMES = ("SKILL", "copilot-instructions")
_ENDINGS = (".md", ".local.md", ".override.md")
_CODEX_BYTES = 32 * 1024


def cut_by_codex(name: str, text: str) -> list[Problem]:
    if not name.endswith("AGENTS.md") or len(data := text.encode(errors="replace")) <= _CODEX_BYTES:
        return []
    end = len(data[:_CODEX_BYTES].decode(errors="ignore"))
    message = "Codex reads only 32 KiB, so nothing from here on reaches it. Move what it needs up."
    return [Problem("unsupported", "warning", message, end, end + 1)]


AGENTS = Format(
    patterns=("AGENTS.md",),
    other_patterns=tuple(f"AGENTS{ending}" for ending in _ENDINGS),
    choose_dialect=lambda _body, _keys: "plain",
    is_for_agent=True,
    is_memory=True,
)

FORMAT = Format(
    patterns=tuple(f"{name}.md" for name in _NAMES),
    other_patterns=(
        *(name + ending for name in (*_NAMES, "CLAUDE", "GEMINI") for ending in _ENDINGS),
        ".claude/agents/*.md",
        ".cursorrules",
        "*.mdc",
    ),
    choose_dialect=lambda _body, _keys: "plain",
    is_for_agent=True,
)
