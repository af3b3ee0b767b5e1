"""`compare`: two versions of a prompt on the same scenarios, or one prompt on two models."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ablato.app.job import Job, Ledger, replayed
from ablato.app.planning.costs import combined, plan_extra_calls
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import draft_run, plan_run
from ablato.app.run import measurement_of
from ablato.errors import InputError
from ablato.measure.asking import Asker
from ablato.measure.policy import count_comparing_calls
from ablato.models.adapter import known_limits
from ablato.present.comparisons import ModelComparison, VersionComparison
from ablato.present.sharing import Quotable
from ablato.present.verdicts import count
from ablato.prompt import Prompt, Settings, render
from ablato.results import Difference, RuleDifference, SegmentResult, Usage, cut_off_note

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace


def versions_job(
    old: Prompt, path: Path, new: Prompt, options: RunOptions
) -> Job[VersionComparison]:
    if options.method == "classic":
        raise InputError("The classic method cannot tell a change from noise. Leave out --method.")
    if not new.settings.scenarios and all(problem.severity != "error" for problem in new.problems):
        # A copy of a prompt seldom comes with a copy of the settings beside it.
        model = new.settings.model or old.settings.model
        new = _with_settings(new, replace(old.settings, model=model))
    plan = draft_run(path, new, replace(options, full=True))
    notes, old = tuple(_caveats(old, new)), _with_settings(old, new.settings)
    inputs = new.settings.scenarios or plan.examples
    is_identical = all(render(old, scenario) == render(new, scenario) for scenario in inputs)
    find = partial(_difference, old, options.thorough)
    scenarios = len(new.settings.scenarios)
    if is_identical or replayed(plan, find) is not None:
        plan = plan.without_calls()
    else:
        calls = count_comparing_calls(scenarios, options.thorough)
        plans = [
            plan_extra_calls(replace(plan, prompt=version), calls.expected, calls.ceiling)
            for version in (old, new)
        ]
        plan = replace(max(plans, key=lambda dearer: dearer.estimate.cost or 0.0), prompt=new)

    async def work(ledger: Ledger) -> VersionComparison:
        difference, usage = None, Usage(notes=notes)
        if not is_identical:
            step = await ledger.step(plan, "compare", find)
            difference, usage = step.value, usage + step.usage
            if usage.incomplete:
                difference = None  # It would say "no change" of what it never got to try.
            elif difference is None:
                usage = replace(usage, incomplete="No reply could be used. Check the scenarios.")
            elif difference.cut_off:
                usage += Usage(notes=(cut_off_note(plan.max_tokens),))
        quotable = Quotable.of(new, old.rules, (*notes, *_plain_notes(plan)))
        return VersionComparison(str(plan.model), is_identical, difference, usage, quotable)

    summary = f"Two versions and {plan.inputs}"
    return Job(summary, plan.model, plan.estimate, work)


def models_job(
    path: Path, prompt: Prompt, models: Sequence[str], options: RunOptions
) -> Job[ModelComparison]:
    """Neither becomes the file's latest run, which the editor shows and `prune` relies on."""
    first, second = (
        _plan_model(path, prompt, replace(options, model=name, full=True)) for name in models
    )
    if first.model == second.model:
        raise InputError(f"--models names {first.model} twice. Name two different models.")

    async def work(ledger: Ledger) -> ModelComparison:
        one = await ledger.step(first, "compare", partial(measurement_of, first.design))
        usage, limits = one.usage, one.value.limits
        others = tuple(
            SegmentResult(
                segment.text, segment.start, segment.end, "inconclusive", "missing-replies"
            )
            for segment in prompt.segments
        )
        if not usage.incomplete:
            plan, left = second, ledger.left_of(second.options)
            if plan.estimate.ceiling:
                plan = await asyncio.to_thread(plan_run, path, prompt, left)
            else:
                plan = plan.without_calls()
            other = await ledger.step(plan, "compare", partial(measurement_of, plan.design))
            others, usage = other.value.segments, usage + other.usage
            limits += other.value.limits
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
    old: Prompt, thorough: bool, new: Asker, make_space: "MakeSpace"
) -> Difference | None:
    from ablato.measure import compare

    before = replace(new, prompt=old).on(new.prompt.settings.scenarios)
    return await compare.compare_versions(before, new, make_space, thorough)


def _plan_model(path: Path, prompt: Prompt, options: RunOptions) -> Plan:
    plan = draft_run(path, prompt, options)
    if replayed(plan, partial(measurement_of, plan.design)):
        return plan.without_calls()
    plan.model.require_setup()
    return plan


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
    unheeded = [
        name
        for name in ("model", "max_tokens", "tools", "defaults")
        if (held := getattr(old.settings, name)) and held != getattr(new.settings, name)
    ]
    if unheeded:
        yield f"Both ran with the new settings, so this change is untested: {', '.join(unheeded)}."
    given = {name for scenario in new.settings.scenarios for name in scenario.vars}
    given |= {*new.variables, *old.settings.defaults, *new.settings.defaults}
    if blank := [name for name in old.variables if name not in given]:
        yield f"No scenario gives what the old version reads, so it was blank: {', '.join(blank)}."


def _rule_moves(
    first: Sequence[SegmentResult], second: Sequence[SegmentResult]
) -> tuple[RuleDifference, ...]:
    from ablato.measure.compare import rule_moves

    return rule_moves(first, second)
