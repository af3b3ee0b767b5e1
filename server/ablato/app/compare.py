"""`compare`: two versions of a prompt on the same scenarios, or one prompt on two models."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ablato.app.job import Job, Ledger, StepResult, replayed
from ablato.app.planning.costs import combined, plan_extra_calls
from ablato.app.planning.counts import calls_to_compare
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import plan_from_nothing
from ablato.app.run import measurement_of
from ablato.errors import InputError
from ablato.measure.policy import Design
from ablato.models.traits import known_limits
from ablato.present.comparisons import ModelComparison, VersionComparison
from ablato.present.sharing import Quotable
from ablato.present.verdicts import count
from ablato.prompt import Prompt, Settings
from ablato.results import Difference, RuleDifference, SegmentResult, Usage, cut_off_note
from ablato.subjects.asking import Asker
from ablato.tracking import moves_between
from ablato.workspace.history import known_runs
from ablato.workspace.last_run import witnesses_of

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace

    _Find = Callable[[Asker | None, Asker, MakeSpace], Coroutine[Any, Any, Difference | None]]


def versions_job(
    old: Prompt, path: Path, new: Prompt, options: RunOptions, old_path: Path | None = None
) -> Job[VersionComparison]:
    """Each version is sent as it would be: with its own tools, model and sampling."""
    if options.method == "classic":
        raise InputError("The classic method cannot tell a change from noise. Leave out --method.")
    if not new.settings.scenarios and all(problem.severity != "error" for problem in new.problems):
        # A copy of a prompt seldom comes with a copy of the settings beside it.
        model = new.settings.model or old.settings.model
        new = _with_settings(new, replace(old.settings, model=model))
    notes, old = tuple(_caveats(old, new)), _as_it_was_sent(old, new.settings)
    if old.settings.own_temperature != new.settings.own_temperature:
        old, new = _at_own_temperature(old), _at_own_temperature(new)
    after = plan_from_nothing(path, new, options)
    model = options.model or old.settings.model or str(after.model)
    before = plan_from_nothing(
        path, _with_settings(new, old.settings), replace(options, model=model)
    )
    before = replace(before, prompt=old)
    design = _with_effects(after.design, old_path or path, old)
    inputs = new.settings.scenarios or after.examples
    is_identical = before.model == after.model and all(
        before.requests([scenario]) == after.requests([scenario]) for scenario in inputs
    )
    find = partial(_difference, before, design)
    is_one_model = before.model == after.model
    if is_identical or (is_one_model and replayed(after, partial(find, None)) is not None):
        plans = [after.without_calls()]
    else:
        plans = _with_budgets(before, after, design)
    plan = plans[-1]

    async def work(ledger: Ledger) -> VersionComparison:
        difference, usage = (
            (None, Usage()) if is_identical else await _compared(ledger, plans, find)
        )
        usage = Usage(notes=notes) + usage
        quotable = Quotable.of(new, old.rules, (*notes, *_plain_notes(plan)))
        return VersionComparison(str(plan.model), is_identical, difference, usage, quotable)

    summary = f"Two versions and {plan.inputs_on(*(x.model for x in plans[:-1]))}"
    return Job(summary, plan.model, combined([x.estimate for x in plans], options), work)


async def _compared(
    ledger: Ledger, plans: Sequence[Plan], find: "_Find"
) -> tuple[Difference | None, Usage]:
    """With two plans, the old version's model is kept open while the new one's step runs."""

    async def on_new(old: Asker | None, _space: object = None) -> StepResult[Difference | None]:
        return await ledger.step(plans[-1], "compare", partial(find, old))

    outer = await ledger.step(plans[0], "compare", on_new) if len(plans) > 1 else None
    step = outer.value if outer else await on_new(None)
    usage = step.usage + outer.usage if outer else step.usage
    if usage.incomplete:
        return None, usage  # It would say "no change" of what it never got to try.
    if step.value is None:
        return None, replace(usage, incomplete="No reply could be used. Check the scenarios.")
    return step.value, usage + Usage(
        notes=(cut_off_note(plans[-1].max_tokens),) * step.value.cut_off
    )


def _with_effects(design: Design, path: Path, old: Prompt) -> Design:
    """A needed line's witness and its effect are a regression test."""
    run = next((run for run in known_runs(path, old) if not run.focus), None)
    if run is None:
        return design
    known = {then: run.segments[then] for then in moves_between(run, old)}
    witnesses = (*witnesses_of(run), *design.witnesses)
    return replace(design, known=known, witnesses=witnesses, drafted=run.drafted or design.drafted)


def _with_budgets(before: Plan, after: Plan, design: Design) -> list[Plan]:
    """One plan for each model. Two share the caps equally, as each answers half of the calls."""
    texts = [{segment.text for segment in x.prompt.segments} for x in (before, after)]
    calls = calls_to_compare(after.prompt, design, len(texts[0] ^ texts[1]))
    if before.model == after.model:
        dearer = max(
            (plan_extra_calls(plan, calls) for plan in (before, after)),
            key=lambda plan: plan.estimate.cost_ceiling or 0.0,
        )
        return [replace(after, limits=dearer.limits, estimate=dearer.estimate, total_calls=calls)]
    options = after.options
    half = replace(options, max_calls=options.max_calls // 2, max_cost=options.max_cost / 2)
    return [plan_extra_calls(replace(plan, options=half), calls // 2) for plan in (before, after)]


def models_job(
    path: Path, prompt: Prompt, models: Sequence[str], options: RunOptions
) -> Job[ModelComparison]:
    """Neither becomes the file's latest run, which the editor shows and `prune` relies on."""
    first, second = (_plan_model(path, prompt, replace(options, model=name)) for name in models)
    if first.model == second.model:
        raise InputError(f"--models names {first.model} twice. Name two different models.")

    async def work(ledger: Ledger) -> ModelComparison:
        one = await ledger.step(first, "compare", partial(measurement_of, first.design))
        usage, limits = one.usage, one.value.notes
        others = tuple(
            SegmentResult("", 0, 0, "inconclusive", "missing-replies").at(segment)
            for segment in prompt.segments
        )
        if not usage.incomplete:
            plan, left = second, ledger.left_of(second.options)
            if plan.estimate.ceiling:
                plan = await asyncio.to_thread(plan_from_nothing, path, prompt, left)
            else:
                plan = plan.without_calls()
            other = await ledger.step(plan, "compare", partial(measurement_of, plan.design))
            others, usage = other.value.segments, usage + other.usage
            limits += other.value.notes
        return ModelComparison(
            prompt,
            (str(first.model), str(second.model)),
            tuple(zip(one.value.segments, others, strict=True)),
            usage + Usage(notes=limits),
            () if usage.incomplete else _rule_moves(one.value.segments, others),
            Quotable.of(prompt, notes=(*_plain_notes(first), *_plain_notes(second))),
        )

    estimate = combined([first.estimate, second.estimate], options)
    summary = f"{count(len(prompt.segments), 'segment')} and {first.inputs_on(second.model)}"
    return Job(summary, first.model, estimate, work)


def _plain_notes(plan: Plan) -> tuple[str, ...]:
    """Those that owe nothing to an input or a reply."""
    return (cut_off_note(plan.max_tokens), *known_limits(plan.model))


async def _difference(
    before: Plan, design: Design, old: Asker | None, new: Asker, make_space: "MakeSpace"
) -> Difference | None:
    """`old` asks the old version's model, where that is another."""
    from ablato.subjects.experiments import compare_versions

    old = replace(old or new, prompt=before.prompt, max_tokens=before.max_tokens)
    return await compare_versions(old, new, design, make_space)


def _plan_model(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    plan = plan_from_nothing(path, prompt, options)
    if replayed(plan, partial(measurement_of, plan.design)):
        return plan.without_calls()
    plan.model.require_setup()
    return plan


def _as_it_was_sent(old: Prompt, new: Settings) -> Prompt:
    """On the new scenarios. A bare copy of the text, with no settings, takes all the new ones."""
    own = old.settings
    if not (own.model or own.scenarios):
        own = replace(new, tools=own.tools or new.tools, defaults=own.defaults)
    sent = replace(
        new,
        model=own.model,
        tools=own.tools,
        sampling=own.sampling,
        max_tokens=own.max_tokens,
        threads=own.threads,
        own_temperature=old.settings.own_temperature,
        defaults={**new.defaults, **own.defaults},
    )
    return _with_settings(old, sent)


def _at_own_temperature(prompt: Prompt) -> Prompt:
    """A run leaves the one that a prompt declares aside, but here that is what has changed."""
    settings = prompt.settings
    temperature = settings.sampling.temperature or settings.own_temperature or 0.0
    sampling = replace(settings.sampling, temperature=temperature)
    return replace(prompt, settings=replace(settings, sampling=sampling))


def _with_settings(prompt: Prompt, settings: Settings) -> Prompt:
    """It keeps its text, the rules that it states, and the defaults that these settings lack."""
    off = {rule if isinstance(rule, str) else rule.key for rule in settings.ignore_rules}
    segments = tuple(
        replace(
            segment, rules=tuple(rule for rule in segment.rules if not off & {rule.kind, rule.key})
        )
        for segment in prompt.segments
    )
    return replace(
        prompt,
        segments=segments,
        rules=(*(rule for segment in segments for rule in segment.rules), *settings.rules),
        settings=replace(settings, defaults={**prompt.settings.defaults, **settings.defaults}),
        problems=tuple(
            problem for problem in prompt.problems if problem.code not in ("settings", "yaml")
        ),
    )


def _caveats(old: Prompt, new: Prompt) -> Iterator[str]:
    given = {name for scenario in new.settings.scenarios for name in scenario.vars}
    given |= {*new.variables, *old.settings.defaults, *new.settings.defaults}
    if blank := [name for name in old.variables if name not in given]:
        yield f"No scenario gives what the old version reads, so it was blank: {', '.join(blank)}."


def _rule_moves(
    first: Sequence[SegmentResult], second: Sequence[SegmentResult]
) -> tuple[RuleDifference, ...]:
    from ablato.measure.compare import rule_moves

    return rule_moves(first, second)
