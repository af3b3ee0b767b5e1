"""The opt-in check on save: the one job that calls a model without being asked each time."""

import asyncio
from dataclasses import replace
from pathlib import Path

from ablato.app.job import Job, Ledger
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_run
from ablato.app.run import keep_baselines
from ablato.errors import SetupError
from ablato.models.calling.budget import Limits
from ablato.models.prices import ASSUMPTION
from ablato.prompt import Prompt
from ablato.subjects.asking import Asker
from ablato.text.secrets import secrets_in

_MOST_CALLS = 12
_MOST_COST = 0.10


async def renew_baselines(path: Path, prompt: Prompt, options: RunOptions) -> bool:
    """Asks for the replies that the quick checks hold rules against. False if it is not ready."""
    if not (prompt.settings.scenarios and (options.default_model or prompt.settings.model)):
        return False
    # A mere save must not send off a pasted key.
    if any(secrets_in(prompt.text)) or any(
        problem.severity == "error" for problem in prompt.problems
    ):
        return False
    plan = await asyncio.to_thread(plan_run, path, prompt, options)
    calls, cost = min(options.max_calls, _MOST_CALLS), min(options.max_cost, _MOST_COST)
    plan = replace(plan, limits=Limits(calls, cost, options.concurrency, options.price))

    async def work(ledger: Ledger) -> None:
        async with ledger.calling(plan, "save") as caller:
            asker = Asker(
                prompt, plan.max_tokens, lambda x: caller.ask(plan.start.epoch.request(x))
            )
            replies = await asker.baselines(prompt.settings.scenarios[:_MOST_CALLS])
        if not replies:
            is_assumed = caller.budget.price.is_assumed
            cure = ASSUMPTION if is_assumed else "Lower max_tokens, or choose a cheaper model."
            raise SetupError(
                f"The check on save got no reply within its cap of {calls} calls and "
                f"${cost:.2f}. {cure}"
            )
        keep_baselines(ledger.store, plan)

    await Job(plan.summary, plan.model, plan.estimate, work).run()
    return True
