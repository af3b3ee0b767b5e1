"""Writes the files that repeat a list of the server's: `make generated`."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from ablato.cli.main import commands
from ablato.models.embedders import EMBEDDERS
from ablato.models.providers import PROVIDERS
from ablato.prompt.formats import PATTERNS, source_code
from ablato.prompt.settings.schema import SCENARIO, SETTINGS

ROOT = Path(__file__).parents[1]
_SUGGESTED = ("local", "anthropic", "openai", "googleai")
_VENDORS = {
    "openai": "OpenAI",
    "googleai": "Google AI",
    "openrouter": "OpenRouter",
    "azure": "Azure OpenAI",
}


def generated_files() -> dict[Path, str]:
    return {
        ROOT / "client-vscode/src/lists.json": json.dumps(_client_lists(), indent=2) + "\n",
        ROOT / "docs/reference.md": "\n\n".join(_reference()) + "\n",
    }


def _client_lists() -> dict[str, Any]:
    services = {x.prefix: x.key_variable for x in PROVIDERS}
    services |= {name: embedder.key_variable for name, embedder in EMBEDDERS.items()}
    keys = {key: _VENDORS.get(name, name.title()) for name, key in services.items() if key}
    providers = {provider.prefix: provider for provider in PROVIDERS}
    return {
        "patterns": [re.sub(r"/\*\.md$", "/**/*.md", pattern) for pattern in PATTERNS],
        "sourceSuffixes": source_code.SUFFIXES,
        "providers": list(providers),
        "keys": keys,
        "suggestions": [
            {
                "model": f"{name}/{providers[name].example}",
                "description": f"Needs a key from {keys[key]}"
                if (key := providers[name].key_variable)
                else "No key: a small model on this machine",
            }
            for name in _SUGGESTED
        ],
    }


def _reference() -> Iterator[str]:
    yield "# Reference\n\n<!-- Made by `make generated`. Edit the source, not this page. -->"
    listed: Any = typer.main.get_command(commands(lambda: None))
    yield "## Commands"
    shared = _flags(listed.commands["run"]).items() & _flags(listed.commands["prune"]).items()
    for name, command in _commands(listed, "ablato"):
        flags = _flags(command)
        takes_shared = shared <= flags.items()
        own = [row for row in flags.items() if not (takes_shared and row in shared)]
        more = " It takes the [flags of a run](#flags-of-a-run)." * takes_shared
        yield f"### `{name}`\n\n{' '.join(command.help.split())}{more}"
        yield from [_table(("Flag", "Does"), own)] if own else ()
    yield "### Flags of a run"
    yield _table(("Flag", "Does"), sorted(shared))
    for title, schema in (("Settings", SETTINGS), ("Keys of a scenario", SCENARIO)):
        rows = ((f"`{key}`", each["description"]) for key, each in schema["properties"].items())
        yield f"## {title}\n\n{_table(('Key', 'Holds'), rows)}"
    providers = (
        (
            f"`{x.prefix}/{x.example}`",
            " or ".join(f"`{name}`" for name in (x.key_variable, x.token_variable) if name),
            f"`{x.url_variable}`" if x.url_variable else "",
        )
        for x in PROVIDERS
    )
    yield f"## Providers\n\n{_table(('Example', 'Key', 'Endpoint'), providers)}"
    yield "## Files that are prompts by name\n\n" + ", ".join(f"`{x}`" for x in PATTERNS)


def _commands(group: Any, name: str) -> Iterator[tuple[str, Any]]:
    for each, command in group.commands.items():
        yield f"{name} {each}", command
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} {each}")


def _flags(command: Any) -> dict[str, str]:
    def described(option: Any) -> str:
        default = option.default if type(option.default) in (int, float, str) else None
        return f"{option.help or ''}" + (f" By default {default}." if default else "")

    options = (x for x in command.params if x.opts[0].startswith("--"))
    return {f"`{option.opts[0]}`": described(option) for option in options}


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    cells = (titles, ("---",) * len(titles), *rows)
    return "\n".join("| " + " | ".join(x.replace("|", r"\|") for x in row) + " |" for row in cells)


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
