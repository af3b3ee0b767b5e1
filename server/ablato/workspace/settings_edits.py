"""Adds to a list in a prompt's settings, in whichever file holds that list."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt import Prompt, Scenario, refuse_errors
from ablato.prompt.formats.source_code import address_of
from ablato.prompt.scenarios.writing import as_entry, with_scenarios
from ablato.prompt.settings.in_prompt import has_settings, own_yaml, with_appended
from ablato.prompt.settings.reading import WORKSPACE_FILE
from ablato.text.spans import Source
from ablato.text.yaml_appending import appended
from ablato.text.yaml_document import read_yaml
from ablato.workspace.files import FileEdit, read_text
from ablato.workspace.loading import load_prompt, settings_path


def edit_adding_items(
    path: Path, prompt: Prompt, setting: str, items: Sequence[object], comment: str = ""
) -> FileEdit:
    """Raises InputError unless the result reads as the old settings plus the items."""
    _refuse_faulty_settings(path, prompt)
    if has_settings(prompt):
        after = with_appended(prompt, ("ablato", setting), items, comment)
        return _checked(path, prompt.text, after, setting)
    target = settings_path(path)
    before = read_text(target) if target.exists() else None
    place = _place_of(path, setting, before or "")
    return _checked(target, before, appended(before or "", place, items, comment), setting)


def _place_of(path: Path, setting: str, settings: str) -> tuple[str, ...]:
    """A string in source code has a section of its own, unless it shares this setting."""
    address, document = address_of(path.name), read_yaml(settings)
    own = ("prompts", address.name, setting) if address and address.name else (setting,)
    return (setting,) if own not in document.key_spans and document.at(setting) else own


def edit_adding_scenarios(
    path: Path, prompt: Prompt, scenarios: Sequence[Scenario], comment: str = ""
) -> FileEdit:
    """As `edit_adding_items`, but follows the scenarios to wherever they are listed."""
    _refuse_faulty_settings(path, prompt)
    listed = _scenarios_setting(path, prompt)
    is_workbook = isinstance(listed, str) and listed.lower().endswith(".xlsx")
    if is_workbook or any(scenario.logged for scenario in prompt.settings.scenarios):
        return edit_adding_items(
            path, prompt, "more_scenarios", list(map(as_entry, scenarios)), comment
        )
    if isinstance(listed, str):
        return _edit_scenario_file(path.parent / listed, prompt, scenarios)
    if listed is None and prompt.settings.scenarios and not own_yaml(prompt).at("testData"):
        raise _by_hand(Path(WORKSPACE_FILE), "scenarios")
    if listed is None and prompt.settings.scenarios:
        return _edit_test_data(path, prompt, scenarios)
    return edit_adding_items(path, prompt, "scenarios", list(map(as_entry, scenarios)), comment)


def _refuse_faulty_settings(path: Path, prompt: Prompt) -> None:
    """Loading afresh also vouches for each file: it is in the workspace, and not hidden."""
    loaded = load_prompt(path, prompt.text)
    faults = tuple(problem for problem in loaded.problems if problem.code in ("settings", "yaml"))
    refuse_errors(replace(loaded, problems=faults, missing_partials=()))


def _scenarios_setting(path: Path, prompt: Prompt) -> object:
    if has_settings(prompt):
        return own_yaml(prompt).at("ablato", "scenarios")
    target = settings_path(path)
    text = read_text(target) if target.exists() else ""
    return read_yaml(text).at(*_place_of(path, "scenarios", text))


def _edit_scenario_file(path: Path, prompt: Prompt, scenarios: Sequence[Scenario]) -> FileEdit:
    before = read_text(path)
    after = with_scenarios(
        Source(path.name, before), scenarios, prompt.variables, prompt.settings.columns
    )
    if after is None:
        raise InputError(
            f"{path} has no safe place for these scenarios with their names and values. "
            "Add them by hand, or keep your scenarios in a YAML list."
        )
    return FileEdit(path, before, after)


def _edit_test_data(path: Path, prompt: Prompt, scenarios: Sequence[Scenario]) -> FileEdit:
    """A `scenarios` setting would hide the rows that GitHub's format already has."""
    edited = prompt
    for scenario in scenarios:
        if scenario.user and prompt.variables:
            raise _by_hand(path, "testData")  # A row then holds nothing but variables.
        row = {"user": scenario.user} if scenario.user else dict(scenario.vars)
        after = with_appended(edited, ("testData",), [row], comment=scenario.name)
        edited = replace(prompt, text=_checked(path, prompt.text, after, "testData").after)
    return FileEdit(path, prompt.text, edited.text)


def _checked(path: Path, before: str | None, after: str | None, setting: str) -> FileEdit:
    if after is None:
        raise _by_hand(path, setting)
    return FileEdit(path, before, after)


def _by_hand(path: Path, setting: str) -> InputError:
    return InputError(
        f"`{setting}` in {path} cannot be added to as it is written. Edit it by hand."
    )
