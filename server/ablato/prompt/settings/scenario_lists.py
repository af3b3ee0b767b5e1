"""Turns the entries that settings or a file list into scenarios."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ablato.chat import Message
from ablato.prompt.scenarios.columns import is_traffic
from ablato.prompt.scenarios.reading import MODEL_WRITTEN, read_scenario_file, short_name
from ablato.prompt.settings.rule_lists import listed_rules
from ablato.prompt.settings.schema import SCENARIO_FILE
from ablato.prompt.settings.validation import validated
from ablato.prompt.types import Columns, Expected, Scenario
from ablato.text.spans import Source
from ablato.text.yaml_document import Document, Path, as_mapping
from ablato.wire.conversations import read_conversation

UNWRITTEN = "TODO"
"""Stands in a new scenario until the user writes it."""
FEW_SCENARIOS = 12
"""More than these are a pool."""
_TYPED_BY_HAND = (".yaml", ".yml", ".txt")


@lru_cache(maxsize=8)  # The editor asks after every keystroke.
def scenarios_in_file(
    source: Source, variables: tuple[str, ...], required: tuple[str, ...], columns: Columns
) -> tuple[Document, tuple[Scenario, ...]]:
    file, path, entries = read_scenario_file(source, variables, columns)
    entries = validated(file, entries, path, SCENARIO_FILE)
    listed = [as_mapping(entry) for entry in entries or ()]
    # Names go into the committed record, and an export may hold customers' words.
    is_export = any(is_traffic(as_mapping(x.get("vars")), variables) for x in listed)
    is_few = len(listed) <= FEW_SCENARIOS and source.name.lower().endswith(_TYPED_BY_HAND)
    has_titles = not is_export or "name" in dict(columns)  # Its `name` is then a person's.
    file_name, scenarios = re.split(r"[/\\]", source.name)[-1], []
    for index, scenario in _numbered(file, entries, path, required):
        title = listed[index].get("name") or ""
        is_titled = title.startswith(MODEL_WRITTEN) or (title and has_titles)
        if not is_titled and (is_export or not is_few):
            place = f"{file_name} #{index + 1}"
            scenario = replace(scenario, name=place, private_name=scenario.name)
        scenarios.append(scenario)
    return file, tuple(scenarios)


def scenarios_from(
    document: Document, entries: Any, path: Path, required: tuple[str, ...]
) -> tuple[Scenario, ...]:
    """`required` are the variables that each must give."""
    return tuple(scenario for _, scenario in _numbered(document, entries, path, required))


def _numbered(
    document: Document, entries: Any, path: Path, required: tuple[str, ...]
) -> Iterator[tuple[int, Scenario]]:
    """Each usable scenario under a name of its own, with the index of its entry."""
    # One that none gives is reported on its tag.
    given = {name for x in entries or () for name in as_mapping(as_mapping(x).get("vars"))}
    required = tuple(name for name in required if name in given)
    names: set[str] = set()
    copies: Counter[str] = Counter()
    faults = sorted(problem.start for problem in document.problems)
    for index, entry in enumerate(entries or ()):
        if entry is None:
            continue
        if scenario := _scenario(document, entry, (*path, index), required, faults):
            name = scenario.name
            while name in names:
                copies[scenario.name] += 1
                name = f"{scenario.name} ({copies[scenario.name] + 1})"
            names.add(name)
            yield index, replace(scenario, name=name)


def _scenario(
    document: Document, entry: Any, path: Path, required: tuple[str, ...], faults: list[int]
) -> Scenario | None:
    """`faults` are the offsets, in order, of what was reported before."""
    entry = {"user": entry} if isinstance(entry, str) else entry
    user, values = entry.get("user"), entry.get("vars") or {}
    turns = [turn for turn in entry.get("history") or () if turn]
    history = tuple(Message(*said) for turn in turns for said in turn.items() if said[1])
    start, end = span = document.span(path)
    if entry.get("messages"):
        conversation = read_conversation(entry["messages"])
        beside = "`user` or `history` beside its `messages`" if user or history else None
        if fault := beside or conversation.fault:
            document.report(span, f"A scenario with {fault} cannot be sent. Take that out.")
            return None
        user, history = _asked_in(conversation.messages)
    if user is None and entry.get("vars") is None and not history:
        if bisect_left(faults, start) == bisect_right(faults, end):
            document.report(span, "This scenario has no input. Give it `user` or `vars`.")
        return None
    if any(str(text).strip() == UNWRITTEN for text in (user, *values.values())):
        message = f"This scenario is left out while it says {UNWRITTEN}. Write a real input there."
        document.report(span, message, "unwritten-scenario", "warning")
        return None
    if missing := [name for name in required if name not in values]:
        message = f"No value for {', '.join(missing)}, so it is left blank. Add it to `vars`."
        document.report(span, message, "missing-variable", "warning")
    said = user or ", ".join(map(str, values.values())) or (history[-1].text if history else "")
    name = entry.get("name") or short_name(said) or "scenario"
    rules = tuple(listed_rules(document, entry, path))
    return Scenario(name, user, values, history, rules, expected=_expected(entry.get("expected")))


def _expected(given: Any) -> Expected | None:
    if isinstance(given, int | float):
        return json.dumps(given)
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            given = json.loads(given) or given  # As a table's cell holds an object or a list.
    return given or None


def _asked_in(turns: list[Message]) -> tuple[str | None, tuple[Message, ...]]:
    """The last message if it is the user's, and the rest. A last reply is the model's to give."""
    while turns and turns[-1].role == "assistant":
        turns.pop()
    if turns and turns[-1].role == "user":
        return turns[-1].text, tuple(turns[:-1])
    return None, tuple(turns)
