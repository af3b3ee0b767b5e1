"""Asks a few baselines again, to learn whether the model still is the one that was measured."""

import secrets
from dataclasses import replace

from ablato.app.job import Job, Ledger
from ablato.app.planning.costs import plan_extra_calls
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.chat import Reply
from ablato.present.verdicts import what_replies_do
from ablato.store import open_store
from ablato.subjects.asking import Asker

_SCENARIOS = 4
_DRAWS = 2
"""Two fresh replies show how far apart the model's replies are by chance, today."""


def recheck_job(plan: Plan) -> Job[tuple[str | None, RunOptions]] | None:
    """Gives any warning, and what is left of the caps. None where no baseline is stored."""
    with open_store() as store:
        found = plan.stored_baselines(store)[:_SCENARIOS]
    if not found:
        return None
    plan = replace(plan, prompt=plan.prompt.with_scenarios(scenario for scenario, _ in found))
    plan = plan_extra_calls(plan, _DRAWS * len(found), _DRAWS * len(found))

    async def work(ledger: Ledger) -> tuple[str | None, RunOptions]:
        stored = [reply for _, reply in found]
        return await _warning(plan, stored, ledger), ledger.left_of(plan.options)

    return Job(f"A recheck of {plan.inputs}", plan.model, plan.estimate, work)


async def _warning(plan: Plan, stored: list[Reply], ledger: Ledger) -> str | None:
    """If the model has drifted, or could not be compared within the caps."""
    from ablato.subjects.experiments import find_drift

    affordable = plan.prompt.settings.scenarios[: plan.estimate.ceiling // _DRAWS]
    async with ledger.calling(plan, "recheck") as caller:
        asker = Asker(plan.prompt.with_scenarios(affordable), plan.max_tokens, caller.ask)
        changes, compared = await find_drift(asker, stored, 1 + secrets.randbits(62), _DRAWS)
    signs = [f"beside today's, the stored ones {what_replies_do(changes)}"] * bool(changes)
    then, now = plan.start.epoch.names, caller.answered_by
    if then and set(now) - set(then):
        signs.insert(0, f"{', '.join(now)} answers in place of {', '.join(then)}")
    if signs:
        return (
            f"{plan.model} has drifted since its replies were stored: {'; '.join(signs)}. "
            "To measure afresh, run again with --full."
        )
    if compared < len(stored):
        return (
            f"Only {compared} of {len(stored)} baselines could be rechecked: calls failed, "
            "or the caps left no room. Try again, or raise --max-calls and --max-cost."
        )
    return None
