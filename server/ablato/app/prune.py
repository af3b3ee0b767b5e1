"""`prune`: from a prompt to a shorter one that was tried: measures if need be, then verifies."""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, get_args

from ablato.app.job import Job, Ledger, replayed
from ablato.app.planning.costs import combined, plan_extra_calls
from ablato.app.planning.counts import calls_to_compare
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import plan_run, plan_without_key
from ablato.app.run import measure_and_keep
from ablato.errors import InputError
from ablato.measure.policy import Design
from ablato.models.prices import price_of
from ablato.present.pruning import staying_note
from ablato.prompt import Prompt, Variant, request_for
from ablato.prompt.segments.keeping import keeping_nothing
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.tidying import obstacles, pruned, shortened
from ablato.results import (
    Pruning,
    RunResult,
    Saving,
    SegmentResult,
    Tier,
    Usage,
    Verified,
    cut_off_note,
)
from ablato.subjects.asking import Asker
from ablato.subjects.reach import is_guard, why_untested
from ablato.subjects.removable import (
    Wanted,
    lack_of_evidence,
    removable,
    tier_of,
    unreached_by_classic,
)
from ablato.tracking import covers
from ablato.workspace.editing import shared_segments
from ablato.workspace.history import current_runs
from ablato.workspace.last_run import Start, epoch_of, is_on, witnesses_of

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace


@dataclass(frozen=True)
class Choice:
    """What is to go: the idle segments and `also` these kinds, or else just these `lines`."""

    also: frozenset[Wanted] = frozenset()
    lines: frozenset[int] = frozenset()
    shared: Mapping[int, str] = field(default_factory=dict)
    """The segments that other prompts use too, which stay."""

    def wanted(self, run: RunResult | None, prompt: Prompt) -> frozenset[int]:
        return removable(run, prompt, self.also) if run and not self.lines else self.lines

    def candidates(self, run: RunResult | None, prompt: Prompt) -> frozenset[int]:
        idle = sparing_lead_ins(prompt, self.wanted(run, prompt).difference(self.shared))
        return sparing_lead_ins(prompt, idle.difference(obstacles(prompt, idle)))


def prune_job(
    path: Path,
    prompt: Prompt,
    options: RunOptions,
    also: frozenset[Wanted] = frozenset(),
    lines: frozenset[int] = frozenset(),
) -> Job[Pruning]:
    """Changes no file. Planning it blocks, and runs an event loop of its own."""
    for position in sorted(lines):
        if prompt.segments[position].kept:
            raise InputError(staying_note(prompt, position, "`keep` names it: remove it there."))
    plan, choice = (
        plan_without_key(path, prompt, options),
        Choice(also, lines, shared_segments(path, prompt)),
    )
    run = next((run for run in current_runs(path) if _is_evidence(run, plan)), None)
    verified: Verified | None = None
    if not (run or lines):
        plan = plan_run(path, prompt, options)
        trial = _plan_trial(plan, plan.design, len(prompt.segments))
        estimate = combined([plan.estimate, trial.estimate], options)
    elif (design := _design(run, plan, choice)).known:
        verified = replayed(plan, partial(_verify, run, choice, design))
        trial = plan.without_calls() if verified else _plan_trial(plan, design, len(design.known))
        estimate = trial.estimate
    else:
        estimate = plan.without_calls().estimate
    whole = replace(plan, start=Start()).summary
    summary = f"Verifying {whole}" if run or lines else f"Measuring, then verifying {whole}"
    return Job(summary, plan.model, estimate, partial(_prune, plan, choice, run, verified))


async def _prune(
    plan: Plan, choice: Choice, run: RunResult | None, verified: Verified | None, ledger: Ledger
) -> Pruning:
    """Measures unless there is a run, then verifies unless that is stored too."""
    usage = Usage(notes=run.notes if run else ())
    if not (run or choice.lines):
        run = await measure_and_keep(plan, ledger)
        usage, plan = run.usage, replace(plan, start=replace(plan.start, epoch=epoch_of([run])))
    if verified is None and (design := _design(run, plan, choice)).known:
        left = replace(plan, options=ledger.left_of(plan.options))
        trial = await asyncio.to_thread(_plan_trial, left, design, len(design.known))
        step = await ledger.step(trial, "prune", partial(_verify, run, choice, design))
        usage += step.usage
        verified = None if usage.incomplete else step.value
    return await asyncio.to_thread(_pruning, plan, choice, run, verified or Verified(), usage)


def _pruning(
    plan: Plan, choice: Choice, run: RunResult | None, verified: Verified, usage: Usage
) -> Pruning:
    prompt, removed = plan.prompt, verified.removed
    cut_off = [cut_off_note(plan.max_tokens, prompt.traffic is not None)] * verified.cut_off
    notes = (*_notes(run, prompt, choice), *cut_off)
    is_named = bool(choice.lines) or "untested" in choice.also
    return Pruning(
        prompt,
        str(plan.model),
        run,
        pruned(prompt, removed) if removed else {None: prompt.text},
        removed,
        removed & _untested(run, prompt) if is_named else frozenset(),
        verified.put_back,
        verified.difference,
        _saving(plan, shortened(prompt, removed)),
        usage + Usage(notes=notes),
        _tiers(run, plan, choice.shared) if run and not lack_of_evidence(run) else (),
    )


def _is_evidence(run: RunResult, plan: Plan) -> bool:
    return (
        is_on(run, plan.model)
        and (run.method, run.epoch) == (plan.options.method, plan.start.epoch.number)
        and run.thorough >= plan.options.thorough
        and not (run.focus or run.incomplete or run.is_from_older_method)
        and covers(run, plan.prompt)
    )


def _design(run: RunResult | None, plan: Plan, choice: Choice) -> Design:
    unmeasured = SegmentResult("", 0, 0, "inconclusive")
    candidates = sorted(choice.candidates(run, plan.prompt))
    known = {x: run.segments[x] if run else unmeasured for x in candidates}
    design = Design(thorough=plan.options.thorough, drafts=plan.design.drafts, known=known)
    return replace(design, drafted=run.drafted, witnesses=witnesses_of(run)) if run else design


def _plan_trial(plan: Plan, design: Design, candidates: int) -> Plan:
    return plan_extra_calls(plan, calls_to_compare(plan.prompt, design, candidates))


async def _verify(
    run: RunResult | None, choice: Choice, design: Design, asker: Asker, space: "MakeSpace"
) -> Verified:
    from ablato.subjects.experiments import verify_pruning

    prompt = asker.prompt
    unreached = unreached_by_classic(run, prompt) if run and not choice.lines else frozenset()
    if "untested" in choice.also:
        unreached = frozenset(index for index in unreached if is_guard(prompt, index))
    return await verify_pruning(design, unreached, asker, space)


def _notes(run: RunResult | None, prompt: Prompt, choice: Choice) -> Iterator[str]:
    wanted = sparing_lead_ins(prompt, choice.wanted(run, prompt))
    staying = dict.fromkeys(choice.lines - wanted, "An item of its list stays.")
    staying |= obstacles(prompt, wanted) | {
        x: choice.shared[x] for x in wanted & choice.shared.keys()
    }
    staying |= _lasting_twins(run, prompt) if run and not choice.lines else {}
    yield from (staying_note(prompt, position, why) for position, why in sorted(staying.items()))
    yield from (
        f"No segment holds “{x}”, so `keep` protects none." for x in keeping_nothing(prompt)
    )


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


def _untested(run: RunResult | None, prompt: Prompt) -> frozenset[int]:
    if run is None:
        positions = range(len(prompt.segments))
        return frozenset(x for x in positions if why_untested(prompt, x) or is_guard(prompt, x))
    untested = (index for index, result in enumerate(run.segments) if result.verdict == "untested")
    return unreached_by_classic(run, prompt).union(untested)


def _tiers(run: RunResult, plan: Plan, shared: Mapping[int, str]) -> tuple[Tier, ...]:
    """What each choice could cut, the safest first."""
    prompt, sets = plan.prompt, dict[str, frozenset[int]]()
    idle = Choice(shared=shared).candidates(run, prompt)
    sets["idle"] = idle - unreached_by_classic(run, prompt)
    kinds = {x: tier_of(result, prompt, x) for x, result in enumerate(run.segments)}
    for kind in get_args(Wanted):
        if kind in kinds.values():
            sets[kind] = Choice(frozenset({kind}), shared=shared).candidates(run, prompt) - idle
    sets["guard"] = frozenset(
        x for x in kinds if kinds[x] == "guard" and not prompt.segments[x].kept
    )
    return tuple(Tier(kind, x, _saving(plan, prompt, Variant(x))) for kind, x in sets.items() if x)


def _saving(plan: Plan, shorter: Prompt, edit: Variant | None = None) -> Saving:
    before, after = (
        round(
            fmean(
                request_for(prompt, scenario, x, 0).estimated_tokens for scenario in plan.examples
            )
        )
        for prompt, x in ((plan.prompt, Variant()), (shorter, edit or Variant()))
    )
    price = price_of(plan.model, plan.options.price)
    saved = 1000 * (price.cost(before, 0) - price.cost(after, 0)) if price else None
    return Saving(before, after, saved)
