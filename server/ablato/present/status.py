"""What to do about a line, in the five words that every front uses."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

from ablato.present import verdicts
from ablato.prompt import Prompt
from ablato.results import RunResult
from ablato.rules import Rule
from ablato.text.spans import Location
from ablato.tracking import TrackedVerdict, track

Status = Literal["needed", "can go", "unused", "broken", "untested"]
STATUSES: tuple[Status, ...] = get_args(Status)
_WIDTH = 52


def status_of(verdict: TrackedVerdict) -> Status:
    result, run = verdict.result, verdict.run
    if result.verdict == "harmful" or result.reason == "disobeyed":
        return "broken"
    if verdict.removable:
        return "can go"
    if result.verdict in (*verdicts.WORKING, "redundant"):
        return "needed"
    if result.verdict == "unused":
        return "unused"
    if result.verdict != "ignored" or not verdict.is_sound:
        return "untested"
    if verdict.stale or run.focus or result.reason == "default":
        return "can go"
    # What is left is kept, or leads into a list. `classic` also clears what nothing called for.
    return "untested" if run.method == "classic" else "needed"


def words_beside(verdict: TrackedVerdict, twins: Sequence[Location]) -> str:
    """For the end of the line, without figures. Empty where there is nothing to know or do."""
    result, status = verdict.result, status_of(verdict)
    if (
        verdict.stale
        or status in ("unused", "untested")
        or (status, result.verdict) == ("needed", "ignored")
    ):
        return ""
    if result.verdict == "redundant":
        reason = f"twin of {verdicts.lines(twins)}" if twins else ""
    elif status == "needed" and verdict.run.method == "command":
        return f"needed: {verdicts.why(result, verdict.run, twins)}"
    elif status == "needed" or result.verdict == "harmful":
        change = verdicts.main_change(result)
        own = {Rule(x.kind, x.value, "auto").label for x in result.rules if x.stated_here}
        if any(x.kind == "rule-fails" and own.intersection(x.terms) for x in result.changes):
            return f"{status}: the rule fails without it"  # Its hint stands just before.
        reason = change and f"without it, replies {change}"
    else:
        reason = {
            "disobeyed": "the model does not obey it",
            "default": "the model does so anyway",
        }.get(result.reason or "", "")
    return verdicts.shorten(": ".join(filter(None, (status, reason))), _WIDTH + len(status))


def statuses_of(run: RunResult, prompt: Prompt) -> list[Status]:
    """Of each measured segment of a run that was just made."""
    return list(map(status_of, track([run], prompt).values()))


def tally(statuses: Sequence[Status]) -> str:
    """`3 needed, 1 can go`."""
    counts = Counter(statuses)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
