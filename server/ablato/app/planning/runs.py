"""How many calls a run needs, given the stored replies, the last run and the caps."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ablato.app.planning.costs import calls_within_caps, with_budget
from ablato.app.planning.options import RunOptions, chosen_model
from ablato.app.planning.plan import Plan
from ablato.chat import Request
from ablato.errors import AblatoError, InputError
from ablato.measure.inputs.pool import is_pool
from ablato.measure.inputs.reach import is_specific
from ablato.measure.policy import (
    CallCount,
    Design,
    count_accuracy_calls,
    count_calls,
    count_carrying_calls,
)
from ablato.models.cache import reply_key
from ablato.models.calling.budget import Limits
from ablato.prompt import Prompt, Variant, refuse_errors
from ablato.results import Estimate
from ablato.store import Store, open_store
from ablato.tracking import is_stale
from ablato.workspace.history import file_key, inherit_runs
from ablato.workspace.last_run import start_from_last_run

_SURE_SHARE = 0.7
"""Of the caps, to plan with: the estimate may be too low by the rest."""


def estimate_run(path: Path, prompt: Prompt, options: RunOptions) -> Estimate:
    """For display: where a run could not start, the calls alone."""
    try:
        return draft_run(path, prompt, options).estimate
    except AblatoError:
        design = _design(prompt, options)
        if not (prompt.segments and (prompt.settings.scenarios or design.drafts)):
            return Estimate(0, 0, None, None, is_free=False)
        needed = _count(prompt, design)
        ceiling = min(needed.ceiling, options.max_calls)
        return Estimate(min(needed.expected, ceiling), ceiling, None, None, is_free=False)


def plan_run(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    plan = draft_run(path, prompt, options)
    if plan.estimate.ceiling:
        plan.model.require_setup()
    return plan


def draft_run(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    """As `plan_run`, but asks for no key."""
    design = _design(prompt, options)
    _require_something_to_measure(path, prompt, design)
    if options.thorough and options.method == "classic":
        raise InputError("The classic method has no thorough level. Choose one or the other.")
    model = chosen_model(path, prompt, options)
    max_tokens = prompt.settings.max_tokens or model.provider.max_tokens
    needed, nothing = _count(prompt, design), Estimate(0, 0, None, None, model.is_free)
    plan = Plan(
        path, prompt, model, options, max_tokens, Limits(), nothing, needed.expected, design
    )
    if any(x.prefill for x in plan.requests(plan.examples[:1])) and not model.takes_prefill:
        raise InputError(
            f"{prompt.name} ends with a turn of the model's, and {model} takes no such prefill. "
            "Remove that turn, or choose a model that does, such as anthropic/claude-haiku-4-5."
        )
    with open_store() as store:
        inherit_runs(store, path, prompt)
        if not options.full:
            start = start_from_last_run(store, path, prompt, str(model), design)
            plan = replace(plan, design=start.design, start=start)
        stored = 0 if plan.design.known else _stored_calls(store, plan)
        is_repeat = (stored or not prompt.settings.scenarios) and _was_run(store, plan)
    if is_repeat or plan.design.needs_no_check:
        return with_budget(plan, 0, 0)
    if known := plan.design.known:
        working = sum(result.sign is not None for result in known.values())
        new, scenarios = len(prompt.segments) - len(known), len(prompt.settings.scenarios)
        calls = min(count_carrying_calls(new, working, scenarios), needed.expected)
        return with_budget(replace(plan, total_calls=calls), calls, needed.ceiling)
    plan = with_budget(plan, needed.expected - stored, needed.ceiling - stored)
    estimate = replace(plan.estimate, drafting=min(needed.drafting, plan.estimate.calls))
    return _fitted_to_caps(replace(plan, estimate=estimate), needed)


def _design(prompt: Prompt, options: RunOptions) -> Design:
    drafts = options.drafts and prompt.settings.drafts and options.method != "classic"
    return Design(options.method, options.thorough, options.focus, drafts)


def _count(prompt: Prompt, design: Design, most: int | None = None) -> CallCount:
    """For the segments that are wanted, or for the `most` longest of them."""
    wanted = design.focus or range(len(prompt.segments))
    segments = sorted(wanted, key=lambda index: -len(prompt.segments[index].text))[:most]
    specific = sum(is_specific(prompt, index) for index in segments)
    scenarios = prompt.settings.scenarios
    has_replies = any(scenario.logged and scenario.logged.reply for scenario in scenarios)
    ways_to_aim = 1 + has_replies * (1 + bool(prompt.settings.tools))
    needed = count_calls(design, len(segments), len(scenarios), specific, ways_to_aim)
    labelled = sum(scenario.expected is not None for scenario in scenarios)
    if design.method == "classic" or not (labelled and is_pool(prompt)):
        return needed
    more = count_accuracy_calls(len(segments), labelled)
    return replace(needed, expected=needed.expected + more, ceiling=needed.ceiling + 2 * more)


def _fitted_to_caps(plan: Plan, needed: CallCount) -> Plan:
    """Says how many segments to take on at a time, where the caps cannot pay for all."""
    size = len(plan.design.focus or plan.prompt.segments)
    plan = replace(plan, calls_a_segment=needed.expected / size)
    room = calls_within_caps(plan)
    if plan.design.method == "classic" or needed.expected - needed.drafting <= room:
        return plan
    bare = replace(plan.design, drafts=False)
    if _count(plan.prompt, bare, 1).expected > room:
        return plan  # Not one can be finished, so the replies had best serve the next run.
    fitting = bisect_right(
        range(1, size), _SURE_SHARE * room, key=lambda n: _count(plan.prompt, bare, n).expected
    )
    return replace(plan, design=replace(plan.design, affordable=max(fitting, 1)))


def _require_something_to_measure(path: Path, prompt: Prompt, design: Design) -> None:
    refuse_errors(prompt)
    if not prompt.segments:
        raise InputError(
            f"{prompt.name} has no text that could be removed. Write the prompt first."
        )
    if not (prompt.settings.scenarios or design.drafts):
        raise InputError(
            f"{prompt.name} has no scenarios: inputs to try the prompt on. "
            f"Add some under `scenarios:` in its settings, or start with `ablato init {path}`."
        )


def _stored_calls(store: Store, plan: Plan) -> int:
    """Of the baselines and single ablations, which both methods start with."""

    def stored_of(requests: Iterable[Request]) -> int:
        return sum(store.has_reply(reply_key(plan.model, request)) for request in requests)

    examples = plan.examples
    baselines = plan.requests(examples)
    stored = stored_of(baselines)
    if not stored:
        return 0  # The usual case while typing, which must stay cheap.
    for index in plan.design.focus or range(len(plan.prompt.segments)):
        ablations = plan.requests(examples, Variant(frozenset({index})))
        stored += stored_of(request for request in ablations if request not in baselines)
    return stored


def _was_run(store: Store, plan: Plan) -> bool:
    design = plan.design
    return any(
        run.incomplete is None
        and not run.edits
        and not (is_stale(run, plan.prompt) or run.is_from_older_method)
        and (run.model, run.method, run.thorough)
        == (str(plan.model), design.method, design.thorough)
        and (run.embeddings, run.drafts) == (plan.prompt.settings.embeddings, design.drafts)
        and set(run.focus or ()) == set(design.focus or ())
        for run in store.repeatable_runs(file_key(plan.path))
    )
