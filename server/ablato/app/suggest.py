"""`suggest`: has the model draft scenarios for the segments that none has put to the test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from ablato.app.fix import lacks_scenario
from ablato.app.job import Job, Ledger
from ablato.app.planning.costs import plan_requests
from ablato.app.planning.options import RunOptions, chosen_model
from ablato.app.planning.plan import Plan
from ablato.chat import Request
from ablato.errors import InputError
from ablato.measure import policy
from ablato.measure.tasks import together
from ablato.prompt import Prompt, Scenario, refuse_errors
from ablato.prompt.passages import wording
from ablato.prompt.scenarios.reading import short_name
from ablato.results import Usage
from ablato.subjects.draft_requests import DraftRequests
from ablato.subjects.drafts import forbids, identity_of, unseen, usable_drafts
from ablato.subjects.reach import has_condition
from ablato.text.secrets import masked
from ablato.tracking import TrackedVerdict, track
from ablato.workspace.files import FileEdit
from ablato.workspace.history import known_runs
from ablato.workspace.settings_edits import edit_adding_scenarios

_FEW_TARGETS = 4
"""Each scenario makes every later run dearer, so beyond this a segment gets one draft, not two."""
_SPARE_DRAFTS = 2


@dataclass(frozen=True)
class Draft:
    scenario: Scenario
    """Its name says that a model wrote it."""
    position: int | None
    """The segment that it aims at. None for a typical input."""


@dataclass(frozen=True)
class Suggestions:
    drafts: tuple[Draft, ...] = ()
    missed: tuple[int, ...] = ()
    """The segments for which no usable draft came."""
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class _Order:
    position: int | None
    count: int
    request: Request


def has_targets(prompt: Prompt, verdicts: Mapping[int, TrackedVerdict]) -> bool:
    return any(True for _ in _targets(prompt, verdicts))


def suggest_job(path: Path, prompt: Prompt, options: RunOptions) -> Job[Suggestions]:
    """One call a segment, and one for typical inputs if there are no scenarios yet."""
    refuse_errors(prompt)
    if not prompt.segments:
        raise InputError(f"{prompt.name} has no text to draft inputs for. Write the prompt first.")
    options = replace(options, batch=False)
    model = chosen_model(path, prompt, options)
    orders = tuple(
        _orders(prompt, track(known_runs(path, prompt), prompt), model.provider.max_tokens)
    )
    plan = plan_requests(path, prompt, model, options, (order.request for order in orders))
    summary = f"Drafting scenarios with {model}{plan.other_files}"
    if not all(scenario.logged for scenario in prompt.settings.scenarios):
        summary += plan.disclosure(model)  # A few are shown to the model, but none from a log.
    return Job(summary, model, plan.estimate, partial(_suggest, plan, orders))


async def _suggest(plan: Plan, orders: Sequence[_Order], ledger: Ledger) -> Suggestions:
    if not orders:
        return Suggestions()
    async with ledger.calling(plan, "suggest") as caller:
        replies = await together(caller.ask(order.request) for order in orders)
    prompt, drafts, missed = plan.prompt, list[Draft](), []
    seen = set(map(identity_of, prompt.settings.scenarios))
    for order, reply in zip(orders, replies, strict=True):
        usable = usable_drafts(prompt, order.position, reply) if reply else ()
        found = [
            Draft(_naming_its_line(scenario, prompt, order.position), order.position)
            for scenario in islice(unseen(usable, seen), order.count)
        ]
        drafts += found
        if not found and order.position is not None:
            missed.append(order.position)
    return Suggestions(tuple(drafts), tuple(missed), caller.usage)


def _naming_its_line(scenario: Scenario, prompt: Prompt, position: int | None) -> Scenario:
    if position is None:
        return scenario
    return replace(
        scenario, name=f"{scenario.name} (tests “{short_name(masked(wording(prompt, position)))}”)"
    )


def edit_adding(path: Path, prompt: Prompt, drafts: Sequence[Draft]) -> FileEdit:
    """Raises InputError if the scenarios' file cannot take them."""
    return edit_adding_scenarios(path, prompt, [draft.scenario for draft in drafts])


def _targets(prompt: Prompt, verdicts: Mapping[int, TrackedVerdict]) -> Iterator[int]:
    for position, segment in enumerate(prompt.segments):
        if verdict := verdicts.get(position):
            is_target = lacks_scenario(verdict) and (
                verdict.result.verdict in ("untested", "unused") or forbids(segment)
            )
        else:
            is_target = segment.conditional or forbids(segment) or has_condition(segment)
        if is_target:
            yield position


def _orders(
    prompt: Prompt, verdicts: Mapping[int, TrackedVerdict], max_tokens: int
) -> Iterator[_Order]:
    requests, targets = DraftRequests(prompt), list(_targets(prompt, verdicts))
    if not prompt.settings.scenarios:
        message = requests.typical(policy.TYPICAL_DRAFTS)
        yield _Order(None, policy.TYPICAL_DRAFTS, Request((message,), max_tokens))
    count = 2 if len(targets) <= _FEW_TARGETS else 1
    for position in targets:
        message = requests.reaching([prompt.segments[position]], count + _SPARE_DRAFTS)
        yield _Order(position, count, Request((message,), max_tokens))
