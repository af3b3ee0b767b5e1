"""How many calls a run needs, given the stored replies, the last run and the caps."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ablato.app.planning.costs import with_budget
from ablato.app.planning.counts import calls_to_run, ceiling_for
from ablato.app.planning.options import RunOptions, chosen_model
from ablato.app.planning.plan import Plan
from ablato.chat import Request
from ablato.errors import AblatoError, InputError
from ablato.measure.policy import Design
from ablato.models.cache import reply_key
from ablato.models.calling.budget import Limits
from ablato.models.traits import thinking_tokens
from ablato.prompt import Prompt, Scenario, Variant, refuse_errors
from ablato.prompt.passages import wordings
from ablato.results import Estimate
from ablato.store import Store, open_store
from ablato.workspace.history import inherit_runs
from ablato.workspace.last_run import Start, start_from_last_run

_LOGGED_LOOKED_AT = 50
_LEAST_LEFT = 0.1
"""Of a run that was stopped late: the estimate has turned out too low."""


def estimate_run(path: Path, prompt: Prompt, options: RunOptions) -> Estimate:
    """For display: where a run could not start, the calls alone."""
    try:
        return plan_without_key(path, prompt, options).estimate
    except AblatoError:
        design = _design(prompt, options)
        if not (prompt.segments and (prompt.settings.scenarios or design.drafts)):
            return Estimate(0, 0, None, None, is_free=False)
        calls = calls_to_run(prompt, design)
        ceiling = calls if design.method == "classic" else ceiling_for(calls)
        return Estimate(calls, min(ceiling, options.max_calls), None, None, is_free=False)


def plan_run(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    plan = plan_without_key(path, prompt, options)
    if plan.estimate.ceiling:
        plan.model.require_setup()
    return plan


def plan_without_key(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    """As `plan_run`, but asks for no key."""
    design = _design(prompt, options)
    if not prompt.traffic:
        _require_something_to_measure(path, prompt, design)
    if options.thorough and options.method == "classic":
        raise InputError("The classic method has no thorough level. Choose one or the other.")
    model = chosen_model(path, prompt, options)
    refuse_errors(prompt)
    reasoning = prompt.settings.sampling.reasoning
    room = (
        reasoning
        if isinstance(reasoning, int) and reasoning > 0
        else 4 * thinking_tokens(model, reasoning or "none")
    )
    max_tokens = prompt.settings.max_tokens or model.provider.max_tokens + room
    nothing = Estimate(0, 0, None, None, model.is_free)
    plan = Plan(path, prompt, model, options, max_tokens, Limits(), nothing, 0)
    if any(x.prefill for x in plan.requests(plan.examples[:1])) and not model.takes_prefill:
        raise InputError(
            f"{prompt.name} ends with a turn of the model's, and {model} takes no such prefill. "
            "Remove that turn, or choose a model that does, such as anthropic/claude-haiku-4-5."
        )
    with open_store() as store:
        inherit_runs(store, path, prompt)
        start = start_from_last_run(store, path, prompt, model, design, options.full)
        plan = replace(plan, start=start, total_calls=calls_to_run(prompt, start.design))
        if start.is_final:
            return with_budget(plan, 0, 0)
        if design.method == "classic":
            left = plan.total_calls - _stored_calls(store, plan)
            return with_budget(plan, left, left)
    left = max(plan.total_calls - start.done, round(_LEAST_LEFT * plan.total_calls))
    return with_budget(plan, left, ceiling_for(plan.total_calls))


def plan_from_nothing(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    """For a job that shares the replies and drafts of earlier runs, but none of their verdicts."""
    plan = plan_without_key(path, prompt, options)
    design = replace(plan.design, known={}, lost_signs=())
    calls = calls_to_run(prompt, design)
    plan = replace(plan, start=Start(design, plan.start.epoch), total_calls=calls)
    return with_budget(plan, calls, calls if design.method == "classic" else ceiling_for(calls))


def _design(prompt: Prompt, options: RunOptions) -> Design:
    drafts = options.drafts and prompt.settings.drafts and options.method != "classic"
    return Design(options.method, options.thorough, options.focus, drafts)


def _require_something_to_measure(path: Path, prompt: Prompt, design: Design) -> None:
    refuse_errors(prompt)
    _refuse_copies_in_the_log(prompt)
    if not prompt.segments:
        raise InputError(
            f"{prompt.name} has no text that could be removed. Write the prompt first."
        )
    if not (prompt.settings.scenarios or design.drafts):
        raise InputError(
            f"{prompt.name} has no scenarios: inputs to try the prompt on. "
            f"Add some under `scenarios:` in its settings, or start with `ablato init {path}`."
        )


def _refuse_copies_in_the_log(prompt: Prompt) -> None:
    """A removed line would still be sent there, and so would look idle."""
    logged = [x for x in prompt.settings.scenarios[:_LOGGED_LOOKED_AT] if x.logged]
    lines = [x for x in wordings(prompt) if len(x.split()) > 2] if logged else []

    def holds_a_copy(scenario: Scenario) -> bool:
        said = (scenario.user or "", *(x.text for x in scenario.history if x.role == "user"))
        text = " ".join(" ".join(said).split())
        return any(line in text for line in lines)

    if 2 * sum(map(holds_a_copy, logged)) > len(logged):
        raise InputError(
            f"The logged messages hold text of {prompt.name} itself, so a removed line would still "
            "be sent. Export the inputs without the prompt around them, or use `ablato record`."
        )


def _stored_calls(store: Store, plan: Plan) -> int:
    """Of the baselines and single ablations, which are all that `classic` asks for."""

    def stored_of(requests: Iterable[Request]) -> int:
        keys = (reply_key(plan.model, plan.start.epoch.request(request)) for request in requests)
        return sum(map(store.has_reply, keys))

    examples = plan.examples
    baselines = plan.requests(examples)
    stored = stored_of(baselines)
    if not stored:
        return 0  # The usual case while typing, which must stay cheap.
    for index in plan.design.focus or range(len(plan.prompt.segments)):
        ablations = plan.requests(examples, Variant(frozenset({index})))
        stored += stored_of(request for request in ablations if request not in baselines)
    return stored
