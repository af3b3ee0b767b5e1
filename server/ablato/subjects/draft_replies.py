"""Finds the drafted inputs in a reply, which may hold anything. All it can give is inputs."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ablato.chat import Reply
from ablato.prompt import Prompt, Scenario
from ablato.prompt.scenarios.assertions import is_reference
from ablato.prompt.scenarios.reading import MODEL_WRITTEN, from_record, short_name
from ablato.text.yaml_document import as_mapping, depth, typed

_LONGEST_REPLY = 20_000
_LONGEST_DRAFT = 2_000
_DEEPEST_DRAFT = 6

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?)")
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_SPELLING_MARKS = "\n\u200c\u200d"
_JSON_START = re.compile(r'(?m)^[ \d.)*`-]*+(?=\{\s*+"|\[\s*+["{])')
_ITEM = re.compile(r"\**(?:\d{1,2}[.):]|[-*•])\**\s++")
_LABEL = re.compile(r"^\**(?:user|customer|input|message|question)(?: \d+)?\**:\**\s*", re.I)
_NO_INPUT = re.compile(r"```|[#<]|\**(?:assistant|answer|reply|response)\**:|.*:\**$", re.I)
_QUOTED = re.compile(r'\**["“«]\s*([^"“”«»]+?)\s*["”»]\**(?:\s+[(–—-].*)?|\*\*([^*]+)\*\*')


def read_drafts(reply: Reply, prompt: Prompt, takes_message: bool) -> Iterator[Scenario]:
    text = _visible(reply.text[:_LONGEST_REPLY])
    if _JSON_START.search(text):
        entries = list(_json_entries(text))
    else:
        entries = list(_messages(text, reply.truncated or len(reply.text) > _LONGEST_REPLY))
    for entry in entries:
        if depth(entry) > _DEEPEST_DRAFT or len(str(entry)) > _LONGEST_DRAFT:
            continue
        user, values = _inputs(_cleaned(entry), prompt, takes_message)
        texts = list(_texts([user, values]))
        if re.search(r"\w", "".join(texts)) and not any(map(_is_directive, texts)):
            name = short_name(user or max(texts, key=len))
            yield Scenario(MODEL_WRITTEN + name, user, values)


def _json_entries(text: str) -> Iterator[Any]:
    position = 0
    while found := _JSON_START.search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, found.end())
        except (ValueError, RecursionError):
            position = found.end() + 1
        else:
            yield from _unwrapped(value)


def _unwrapped(value: Any) -> list[Any]:
    for key in ("inputs", "scenarios"):
        if isinstance(as_mapping(value).get(key), list):
            return list(value[key])
    return value if isinstance(value, list) else [value]


def _messages(text: str, is_cut: bool) -> Iterator[str]:
    lines = [line.strip() for line in text.split("\n")[: -1 if is_cut else None]]
    items = [line[found.end() :] for line in lines if (found := _ITEM.match(line))]
    # Around a list, the rest is chatter.
    for line in items or lines:
        if not _NO_INPUT.match(line):
            message = _LABEL.sub("", line)
            quoted = _QUOTED.fullmatch(message)
            yield quoted[1] or quoted[2] if quoted else message


def _inputs(entry: Any, prompt: Prompt, takes_message: bool) -> tuple[str | None, dict[str, Any]]:
    """The message and the variables. Any other key of the entry is dropped."""
    if isinstance(entry, str):
        entry = {"user": entry}
    elif "vars" not in as_mapping(entry):
        entry = from_record(as_mapping(entry), prompt.variables)
    user = entry.get("user") if isinstance(entry.get("user"), str) else None
    given = as_mapping(entry.get("vars"))
    values = {name: given[name] for name in prompt.variables if given.get(name) is not None}
    if user and not takes_message and not values and prompt.variables:
        values = {prompt.variables[-1]: user}  # A template mostly ends with the user's input.
    return (user or None) if takes_message else None, values


def _cleaned(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_cleaned, value))
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(member) for key, member in value.items()}
    return _visible(value).strip() if isinstance(value, str) else typed(json.dumps(value))


def _visible(text: str) -> str:
    return "".join(
        each
        for each in _ESCAPE_SEQUENCE.sub("", text).replace("\t", " ")
        if each in _SPELLING_MARKS or unicodedata.category(each) not in _INVISIBLE
    )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member)
    elif value is not None:
        yield str(value)


def _is_directive(text: str) -> bool:
    """promptfoo, which may share the file, would load or evaluate it."""
    return is_reference(text) or "{{" in text or "{%" in text
