"""Asks a few baselines again, to learn whether the model still is the one that was measured."""

import secrets
from dataclasses import replace

from ablato.app.job import Job, Ledger
from ablato.app.planning.costs import plan_extra_calls
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.chat import Reply
from ablato.measure.asking import Asker, together
from ablato.prompt import Variant
from ablato.store import Store, open_store
from ablato.tracking import is_stale
from ablato.workspace.history import file_key

_SCENARIOS = 4
_DRAWS = 2
"""Two fresh replies show how far apart the model's replies are by chance, today."""


def recheck_job(plan: Plan) -> Job[tuple[str | None, RunOptions]] | None:
    """Gives any warning, and what is left of the caps. None where no baseline is stored."""
    with open_store() as store:
        found = plan.stored_baselines(store)[:_SCENARIOS]
    if not found:
        return None
    stored = {position: reply for position, (_, reply) in enumerate(found)}
    plan = replace(plan, prompt=plan.prompt.with_scenarios(scenario for scenario, _ in found))
    plan = plan_extra_calls(plan, _DRAWS * len(stored), _DRAWS * len(stored))

    async def work(ledger: Ledger) -> tuple[str | None, RunOptions]:
        return await _warning(plan, stored, ledger), ledger.left_of(plan.options)

    return Job(f"A recheck of {plan.inputs}", plan.model, plan.estimate, work)


async def _warning(plan: Plan, stored: dict[int, Reply], ledger: Ledger) -> str | None:
    """If the model has drifted, or could not be compared within the caps."""
    from ablato.app.drift import Comparison, signs_of_drift

    chosen = list(stored)[: plan.estimate.ceiling // _DRAWS]
    names_then, noise = _names_that_answered(ledger.store, plan), _last_noise(ledger.store, plan)
    repeats = [1 + secrets.randbits(62) for _ in range(_DRAWS)]
    async with ledger.calling(plan, "recheck") as caller:
        asker = Asker(plan.prompt, plan.max_tokens, caller.ask)
        draws = [[asker.request(Variant(), scenario, n) for n in repeats] for scenario in chosen]
        fresh = await together(together(map(asker.reply, requests)) for requests in draws)
    names_now = caller.answered_by
    comparisons = [
        Comparison(scenario, stored[scenario], (first, second))
        for scenario, (first, second) in zip(chosen, fresh, strict=True)
        if first and second
    ]
    signs = await signs_of_drift(plan.prompt, comparisons, noise) if comparisons else []
    if names_then and set(names_now) - set(names_then):
        signs.insert(0, f"{', '.join(names_now)} answers in place of {', '.join(names_then)}")
    if signs:
        return (
            f"{plan.model} has drifted since its replies were stored: {'; '.join(signs)}. "
            "To measure afresh, free them with `ablato runs clean --older-than DAYS` and run again."
        )
    if len(comparisons) < len(stored):
        return (
            f"Only {len(comparisons)} of {len(stored)} baselines could be rechecked: calls failed, "
            "or the caps left no room. Try again, or raise --max-calls and --max-cost."
        )
    return None


def _names_that_answered(store: Store, plan: Plan) -> tuple[str, ...]:
    wanted = ("run", file_key(plan.path), str(plan.model))
    for logged in reversed(store.log.entries()):
        entry = logged.entry
        if entry.answered_by and (entry.kind, entry.file, entry.model) == wanted:
            return entry.answered_by
    return ()


def _last_noise(store: Store, plan: Plan) -> float:
    """Zero where no run measured it by TF-IDF, as the recheck does."""
    for run in reversed(store.current_runs(file_key(plan.path))):
        is_alike = (run.model, run.embeddings) == (str(plan.model), "tfidf")
        if run.noise is not None and is_alike and not is_stale(run, plan.prompt):
            return run.noise
    return 0.0
