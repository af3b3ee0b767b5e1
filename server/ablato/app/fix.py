"""The quick fixes on one segment, each offered only where its verdict or rules call for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ablato.errors import InputError
from ablato.present.pruning import leaning_note
from ablato.prompt import Prompt, Scenario
from ablato.prompt.passages import wording
from ablato.prompt.rendering import takes_message
from ablato.prompt.scenarios.reading import short_name
from ablato.prompt.settings.scenario_lists import UNWRITTEN
from ablato.prompt.tidying import pruned
from ablato.subjects.removable import can_replace
from ablato.text.secrets import masked
from ablato.tracking import TrackedVerdict
from ablato.workspace.editing import file_edits, shared_segments
from ablato.workspace.files import FileEdit
from ablato.workspace.settings_edits import edit_adding_items, edit_adding_scenarios


@dataclass(frozen=True)
class SegmentFix:
    title: str
    edit: Callable[[], FileEdit]
    """Reads the settings' files, so it is called only once chosen. Raises InputError."""
    warning: str | None = None
    """For the user, once it is made."""


def segment_fixes(
    path: Path, prompt: Prompt, position: int, verdict: TrackedVerdict | None
) -> list[SegmentFix]:
    segment, fixes = prompt.segments[position], []
    if verdict and _invites_removal(prompt, position, verdict) and not segment.kept:
        warning = leaning_note(prompt, frozenset({position}))
        fixes.append(
            SegmentFix("Remove this segment", partial(_remove, path, prompt, position), warning)
        )
        fixes.append(SegmentFix("Keep this segment", partial(_keep, path, prompt, position)))
    if verdict and lacks_scenario(verdict):
        edit = partial(_add_scenario, path, prompt, position)
        fixes.append(SegmentFix("Add a scenario for this segment", edit))
    for rule in {rule.key: rule for rule in segment.rules}.values():
        edit = partial(edit_adding_items, path, prompt, "ignore_rules", [{rule.kind: rule.value}])
        fixes.append(SegmentFix(f"Switch off the rule {masked(rule.label)}", edit))
    return fixes


def lacks_scenario(verdict: TrackedVerdict) -> bool:
    """Whether another scenario could settle it. None makes up for tools, or lost or cut replies."""
    result = verdict.result
    is_open = result.verdict in ("unused", "untested", "inconclusive") and not result.cut_off
    return is_open and result.reason not in ("no-tools", "missing-replies")


def _invites_removal(prompt: Prompt, position: int, verdict: TrackedVerdict) -> bool:
    has_twin = any(can_replace(prompt, partner, position) for partner in verdict.partners)
    is_trusted = not (verdict.stale or verdict.run.is_from_older_method)
    return is_trusted and (has_twin or verdict.result.verdict in ("ignored", "unused", "harmful"))


def _remove(path: Path, prompt: Prompt, position: int) -> FileEdit:
    if why := shared_segments(path, prompt).get(position):
        raise InputError(f"This segment stays. {why}")
    try:
        (edit,) = file_edits(path, prompt, pruned(prompt, frozenset({position})))
        return edit
    except InputError as error:
        raise InputError(f"This segment stays. {error}") from error


def _keep(path: Path, prompt: Prompt, position: int) -> FileEdit:
    return edit_adding_items(path, prompt, "keep", [wording(prompt, position)])


def _add_scenario(path: Path, prompt: Prompt, position: int) -> FileEdit:
    scenario = Scenario(
        f"for {short_name(masked(wording(prompt, position)))}",
        UNWRITTEN if takes_message(prompt) else None,
        dict.fromkeys(prompt.variables, UNWRITTEN),
    )
    return edit_adding_scenarios(path, prompt, [scenario])
