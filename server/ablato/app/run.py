"""`run`: measures a prompt, and keeps the result."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ablato.app.job import Job, Ledger, StepResult
from ablato.app.planning.costs import usual_cost
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import plan_run
from ablato.measure.policy import Design
from ablato.present import plans
from ablato.present.verdicts import count
from ablato.prompt import Prompt
from ablato.prompt.hashing import frame_hash, imports_of, scenarios_hash, with_imports
from ablato.results import METHOD_VERSION, Calls, Measurement, RunResult, Usage
from ablato.store import Store, StoredBaselines
from ablato.subjects.asking import Asker
from ablato.subjects.epochs import Epoch
from ablato.subjects.pool import is_pool
from ablato.workspace.addresses import file_key
from ablato.workspace.last_run import ANOTHER_ENDPOINT
from ablato.workspace.records import record_path, save_record

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace


def run_job(path: Path, prompt: Prompt, options: RunOptions) -> Job[RunResult]:
    plan = plan_run(path, prompt, options)
    return Job(plan.summary, plan.model, plan.estimate, partial(measure_and_keep, plan))


def save(path: Path, prompt: Prompt, result: RunResult) -> str:
    """Writes the record of a complete run, and says what came of it."""
    if result.incomplete:
        return "An incomplete run is not saved."
    if save_record(path, prompt, result):
        return f"Saved {record_path(path).name}. Commit it with the prompt."
    return f"{record_path(path).name} is up to date."


async def measure_and_keep(plan: Plan, ledger: Ledger) -> RunResult:
    earlier = plan.start.run
    if earlier and plan.start.is_final:
        async with ledger.calling(plan, "run"):  # For the log.
            result = _repeated(earlier, plan)
    else:
        result = result_of(
            plan, await ledger.step(plan, "run", partial(measurement_of, plan.design))
        )
    start = replace(plan.start, epoch=Epoch(result.epoch))
    keep_baselines(ledger.store, replace(plan, start=start))
    ledger.store.save_run(file_key(plan.path), result)
    return result


async def measurement_of(design: Design, asker: Asker, make_space: "MakeSpace") -> Measurement:
    from ablato.subjects.experiments import measure_prompt

    return await measure_prompt(design, asker, make_space)


def _repeated(run: RunResult, plan: Plan) -> RunResult:
    return replace(
        run,
        prompt_text=plan.prompt.safe_text,
        setup=plan.prompt.setup,
        imports=imports_of(plan.prompt),
        segments=tuple(result for _, result in sorted(plan.design.known.items())),
        calls=Calls(cached=run.calls.made + run.calls.cached),
        cost=None if run.cost is None else 0.0,
        finished_at=_now(),
    )


def result_of(plan: Plan, step: StepResult[Measurement]) -> RunResult:
    prompt, options, earlier = plan.prompt, plan.options, plan.start.run
    usage = step.usage + Usage(notes=step.value.notes)
    if plan.start.obstacle == ANOTHER_ENDPOINT:
        usage += Usage(notes=("The endpoint has changed, so the last run was left aside.",))
    is_carried = earlier and earlier.epoch == step.epoch.number
    return RunResult(
        prompt_text=prompt.safe_text,
        setup=prompt.setup,
        model=str(plan.model),
        method=options.method,
        embeddings=step.embeddings,
        scenarios=step.value.scenarios,
        segments=step.value.segments,
        calls=usage.calls,
        cost=usage.cost,
        finished_at=_now(),
        noise=step.value.noise,
        notes=usage.notes,
        incomplete=usage.incomplete and usage.incomplete + _the_rest(plan, usage.calls),
        thorough=options.thorough,
        focus=tuple(sorted(options.focus)) if options.focus else None,
        answered_by=step.epoch.names,
        method_version=METHOD_VERSION,
        drafts=plan.design.drafts,
        edits=earlier.edits + 1 if earlier and is_carried else 0,
        scenarios_hash=scenarios_hash(prompt),
        pool=len(prompt.settings.scenarios)
        if is_pool(prompt) and options.method != "classic"
        else None,
        drafted=step.value.drafted,
        imports=imports_of(prompt),
        frame=frame_hash(prompt),
        endpoint=plan.model.endpoint,
        epoch=step.epoch.number,
    )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _the_rest(plan: Plan, done: Calls) -> str:
    calls, each = plan.total_calls - done.made - done.cached, usual_cost(plan)
    cost = f", {plans.dollars(calls * each)}" if each else ""
    return f" Left: about {count(calls, 'call')}{cost}." if calls > 0 and not done.failed else ""


def keep_baselines(store: Store, plan: Plan) -> None:
    """Notes which stored replies are this file's baselines, so that they outlast its edits."""
    prompt = plan.prompt
    if replies := {scenario.name: reply for scenario, reply in plan.stored_baselines(store)}:
        store.save_baselines(
            file_key(plan.path),
            StoredBaselines(with_imports(prompt, prompt.safe_text), prompt.setup, replies),
        )
