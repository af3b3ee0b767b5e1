"""Hashes of what a run rests on, the same in every checkout.

Runs and records store them, so they must not change. They hold the fields' names.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass, replace

from ablato.chat import Message, Tool
from ablato.prompt.descriptions import with_descriptions
from ablato.prompt.settings.in_prompt import apart_from_settings
from ablato.prompt.types import Prompt, Scenario, Settings, part_of
from ablato.rules import Rule
from ablato.text.lines import BOM, with_unix_endings

IMPORT_MARK = "\n<!-- ablato imported: {} -->\n"
IN_THE_SETUP = (("partial",), ("tool",), ("schema",))
"""The kinds of slot whose text is a part of `setup_hash`."""
_UNMEASURED = (
    "ignore_checks",
    "declared",
    "keep",
    "drafts",
    "columns",
    "own_temperature",
    "logged_replies",
    "signature",
    "thinking",
)
_FIELDS_IN_THE_FIRST_RELEASE = {Settings: 12, Scenario: 5, Message: 2, Tool: 3}


def setup_hash(settings: Settings, partials: Mapping[str, str]) -> str:
    """Unchanged by comments, layout, the file that settings stand in, and what no run reads."""
    return _hash(sorted(partials.items()), settings)


def sources_hash(sentences: object, settings: Settings) -> str:
    """The setup of a recording: its located text. A checkout without its requests has the same."""
    return _hash(sentences, settings.rules)


def digest(prompt: Prompt) -> str:
    """Of the setup and the text."""
    if prompt.traffic:
        return prompt.setup
    text = apart_from_settings(with_imports(prompt, prompt.text), prompt)
    return _hash(text, sorted(prompt.partials.items()), prompt.settings)


def imports_of(prompt: Prompt) -> tuple[str, ...]:
    return tuple(x.scalar.text for x in prompt.attachments if x.slot[0] == "import")


def with_imports(prompt: Prompt, text: str) -> str:
    """Its `text` and that of its imports as one, for telling whether any of them has changed."""
    imports = (x for x in prompt.attachments if x.slot[0] == "import")
    return text + "".join(IMPORT_MARK.format(x.file) + x.scalar.text for x in imports)


def frame_hash(prompt: Prompt) -> str:
    """As `Prompt.setup`, but unchanged by an edit of a partial or of a description."""
    if prompt.traffic:
        return _hash(prompt.settings)
    slots = (x.slot for x in prompt.attachments if part_of(x.slot) != "message")
    settings = with_descriptions(prompt.settings, dict.fromkeys(slots, ""))
    rules = tuple(rule for rule in settings.rules if rule.kind != "json_schema")
    return _hash(replace(settings, rules=rules))


def scenarios_hash(prompt: Prompt) -> str:
    return _hash(prompt.settings.scenarios)


def has_setup(prompt: Prompt, stored: str) -> bool:
    return stored == prompt.setup or (len(stored) == 16 and stored == _first_release_hash(prompt))


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(_plain(parts), default=str).encode()).hexdigest()[:32]


def _plain(value: object) -> object:
    """Unchanged by line endings, or by Ablato gaining a setting."""
    if isinstance(value, Rule):
        return _plain([value.kind, value.value])
    if isinstance(value, Scenario) and value.logged:
        return value.logged.key
    value = _wherever_it_stands(value)
    if is_dataclass(value):
        members = ((member, getattr(value, member.name)) for member in fields(value))
        return {member.name: _plain(held) for member, held in members if _is_set(member, held)}
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return with_unix_endings(value.removeprefix(BOM)) if isinstance(value, str) else value


def _wherever_it_stands(value: object) -> object:
    """A row is the same under any name of its file."""
    if isinstance(value, Scenario) and value.private_name:
        return replace(value, name=value.private_name, private_name="")
    return value


def _is_set(member: "Field[object]", value: object) -> bool:
    return bool(value) and value != member.default and member.name not in _UNMEASURED


def _first_release_hash(prompt: Prompt) -> str:
    """Only to recognise the runs and baselines that the first release stored."""

    def plain(value: object) -> object:
        if isinstance(value, Rule):
            return [value.kind, value.value]
        value = _wherever_it_stands(value)
        if not is_dataclass(value):
            return str(value)
        known = _FIELDS_IN_THE_FIRST_RELEASE.get(type(value), 0)
        held = ((member, getattr(value, member.name)) for member in fields(value))
        return {
            member.name: inner
            for place, (member, inner) in enumerate(held)
            if member.name not in _UNMEASURED and (place < known or _is_set(member, inner))
        }

    def short(value: object) -> str:
        return hashlib.sha256(json.dumps(value, default=plain).encode()).hexdigest()[:16]

    settings = short(prompt.settings)
    return short([settings, dict(sorted(prompt.partials.items()))]) if prompt.partials else settings
