"""`prune`: from a prompt to a shorter one that was tried: measures if need be, then verifies."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from ablato.app.job import Job, Ledger, replayed
from ablato.app.planning.costs import combined, plan_extra_calls
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import draft_run, plan_run
from ablato.app.run import measure_and_keep
from ablato.chat import estimate_tokens
from ablato.measure.asking import Asker
from ablato.measure.policy import count_comparing_calls
from ablato.measure.removable import Wanted, lack_of_evidence, removable, unreached_by_classic
from ablato.models.prices import price_of
from ablato.present.pruning import staying_note
from ablato.prompt import Prompt, render
from ablato.prompt.segments.keeping import keeping_nothing
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.tidying import obstacles, pruned, shortened
from ablato.results import (
    Pruning,
    RunResult,
    Saving,
    Usage,
    Verified,
    cut_off_note,
)
from ablato.tracking import is_stale
from ablato.workspace.history import current_runs

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace


def prune_job(
    path: Path, prompt: Prompt, options: RunOptions, also: frozenset[Wanted] = frozenset()
) -> Job[Pruning]:
    """Changes no file. Planning it blocks, and runs an event loop of its own."""
    plan = draft_run(path, prompt, options)
    run = next((run for run in current_runs(path) if _is_evidence(run, plan)), None)
    verified: Verified | None = None
    if run is None:
        plan = plan_run(path, prompt, options)
        trial = _plan_trial(plan, len(prompt.segments))
        estimate = combined([plan.estimate, trial.estimate], options)
    elif candidates := _candidates(run, prompt, also):
        verified = replayed(plan, partial(_verify, run, candidates, also, options.thorough))
        trial = plan.without_calls() if verified else _plan_trial(plan, len(candidates))
        estimate = trial.estimate
    else:
        estimate = plan.without_calls().estimate
    summary = f"{'Verifying' if run else 'Measuring, then verifying'} {plan.summary}"
    return Job(summary, plan.model, estimate, partial(_prune, plan, also, run, verified))


async def _prune(
    plan: Plan,
    also: frozenset[Wanted],
    known: RunResult | None,
    verified: Verified | None,
    ledger: Ledger,
) -> Pruning:
    """Measures unless the verdicts are `known`, then verifies unless that is stored too."""
    prompt, run = plan.prompt, known or await measure_and_keep(plan, ledger)
    usage = Usage(notes=run.notes) if known else run.usage
    if verified is None and (candidates := _candidates(run, prompt, also)):
        left = replace(plan, options=ledger.left_of(plan.options))
        trial = await asyncio.to_thread(_plan_trial, left, len(candidates))
        verify = partial(_verify, run, candidates, also, plan.options.thorough)
        step = await ledger.step(trial, "prune", verify)
        usage += step.usage
        verified = None if usage.incomplete else step.value
    verified = verified or Verified()
    idle = (f"No segment holds “{x}”, so `keep` protects none." for x in keeping_nothing(prompt))
    staying = sorted(
        (obstacles(prompt, _idle(run, prompt, also)) | _lasting_twins(run, prompt)).items()
    )
    usage += Usage(notes=tuple(staying_note(prompt, position, why) for position, why in staying))
    usage += Usage(notes=(*idle, *[cut_off_note(plan.max_tokens)] * verified.cut_off))
    shorter = await asyncio.to_thread(shortened, prompt, verified.removed)
    return Pruning(
        prompt,
        run,
        pruned(prompt, verified.removed) if verified.removed else prompt.text,
        verified.removed,
        verified.removed & _untested(run, prompt) if "untested" in also else frozenset(),
        verified.put_back,
        verified.difference,
        await asyncio.to_thread(_saving, plan, shorter),
        usage,
    )


def _is_evidence(run: RunResult, plan: Plan) -> bool:
    return (
        (run.model, run.method) == (str(plan.model), plan.options.method)
        and run.thorough >= plan.options.thorough
        and not (run.focus or run.incomplete or run.is_from_older_method)
        and not is_stale(run, plan.prompt)
    )


def _candidates(run: RunResult, prompt: Prompt, also: frozenset[Wanted]) -> frozenset[int]:
    idle = _idle(run, prompt, also)
    return sparing_lead_ins(prompt, idle.difference(obstacles(prompt, idle)))


def _idle(run: RunResult, prompt: Prompt, also: frozenset[Wanted]) -> frozenset[int]:
    return sparing_lead_ins(prompt, removable(run, prompt, also))


def _lasting_twins(run: RunResult, prompt: Prompt) -> dict[int, str]:
    """Where no twin of a set can go, why the later ones stay."""
    going = removable(run, prompt)
    return {
        index: "Its twin does not say all that it says, or holds for fewer inputs."
        for index, result in enumerate(run.segments)
        if result.partners
        and index > min(result.partners)
        and going.isdisjoint((index, *result.partners))
        and not (prompt.segments[index].kept or lack_of_evidence(run))
    }


def _untested(run: RunResult, prompt: Prompt) -> frozenset[int]:
    untested = (index for index, result in enumerate(run.segments) if result.verdict == "untested")
    return unreached_by_classic(run, prompt).union(untested)


def _plan_trial(plan: Plan, candidates: int) -> Plan:
    scenarios = len(plan.prompt.settings.scenarios)
    count = count_comparing_calls(scenarios, plan.options.thorough, candidates)
    return plan_extra_calls(plan, count.expected, count.ceiling)


async def _verify(
    run: RunResult,
    candidates: frozenset[int],
    also: frozenset[Wanted],
    thorough: bool,
    asker: Asker,
    space: "MakeSpace",
) -> Verified:
    from ablato.measure.prune import verify

    unreached = () if "untested" in also else unreached_by_classic(run, asker.prompt)
    return await verify(run, candidates, unreached, thorough, asker, space)


def _saving(plan: Plan, shorter: Prompt) -> Saving:
    before, after = (
        round(
            fmean(
                sum(estimate_tokens(message.content) for message in render(prompt, scenario))
                for scenario in plan.examples
            )
        )
        for prompt in (plan.prompt, shorter)
    )
    price = price_of(plan.model, plan.options.price)
    saved = 1000 * (price.cost(before, 0) - price.cost(after, 0)) if price else None
    return Saving(before, after, saved)
