"""`run --command`: measures a recorded prompt by the result of the user's own command."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ablato.app.job import Job, Ledger, StepResult
from ablato.app.planning.costs import with_budget
from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import plan_without_key
from ablato.app.run import result_of
from ablato.errors import InputError
from ablato.measure.by_tests import MOST_RUNS, measure_by_tests
from ablato.measure.subject import OutOfRepliesError
from ablato.models.calling.budget import KEPT
from ablato.present.verdicts import count
from ablato.prompt import Prompt
from ablato.results import Measurement, RunResult, Usage
from ablato.workspace.addresses import file_key
from ablato.workspace.last_run import Start

_USUAL_RUNS = 25


def command_job(
    path: Path, prompt: Prompt, options: RunOptions, command: str, folder: Path
) -> Job[RunResult]:
    if not command.strip():
        raise InputError('--command is empty. Name one, as in --command "pytest evals".')
    if not options.max_calls:
        raise InputError("The command could make no call. Raise --max-calls.")
    if not prompt.traffic:
        raise InputError(f"{path.name} is in no recording. Run first: ablato record -- {command}")
    if options.model or options.batch or options.thorough or options.method == "classic":
        raise InputError(
            "The command makes its own calls. Leave out --model, --method, --batch and --thorough."
        )
    plan = replace(plan_without_key(path, prompt, options), start=Start())
    calls = _USUAL_RUNS * prompt.traffic.calls
    plan = with_budget(plan, calls, options.max_calls)
    # What a command calls cannot be known, so only the user's caps bound it.
    if (paid := plan.estimate.within_caps) is not None:
        note = f" The caps pay for about {paid:,} calls, and a run that they stop starts again."
    else:
        note = ""
    most = plan.estimate.cost and options.max_cost
    limits = replace(plan.limits, estimated_calls=None, estimated_cost=None)
    plan = replace(
        plan,
        limits=limits,
        total_calls=calls,
        estimate=replace(plan.estimate, cost_ceiling=most, within_caps=None),
    )
    summary = (
        f"`{command}` will run up to {MOST_RUNS} times, and whatever it does, such as sending mail "
        f"or writing data, will happen each time.{note} "
        f"{count(len(options.focus or prompt.segments), 'segment')}, "
        f"on {plan.model}, if it calls as often as the recording"
    )
    return Job(summary, plan.model, plan.estimate, partial(_measure, plan, command, folder))


async def _measure(plan: Plan, command: str, folder: Path, ledger: Ledger) -> RunResult:
    from ablato.app.recording.command import EXIT_CODE, CommandSubject

    prompt, lines = plan.prompt, len(plan.prompt.segments)
    async with ledger.calling(plan, "run") as caller:
        subject = CommandSubject(command, folder, prompt, caller)
        try:
            unedited = await subject.unedited()
        except OutOfRepliesError:
            stop = caller.usage.incomplete or ""
            raise InputError(f"`{command}` could not run once. {_without_going_on(stop)}") from None
        results = await measure_by_tests(subject.run, unedited, lines, plan.options.focus)
    segments = tuple(x.at(y) for x, y in zip(results, prompt.segments, strict=True))
    tests = tuple(
        dict.fromkeys(
            name
            for outcomes in unedited
            for name in outcomes
            if name != EXIT_CODE or len(outcomes) == 1
        )
    )
    usage = Usage(notes=(f"The command ran {count(subject.runs, 'time')}.",)) + caller.usage
    step = StepResult(Measurement(segments, None, (), tests), "tfidf", usage, plan.start.epoch)
    incomplete = usage.incomplete and _without_going_on(usage.incomplete)
    result = replace(result_of(plan, step), method="command", pool=None, incomplete=incomplete)
    ledger.store.save_run(file_key(plan.path), result)
    return result


def _without_going_on(stop: str) -> str:
    """A command's runs are not kept, since its tests may change."""
    return stop.replace("Its replies are kept: run it again to go on, or raise", "Raise").replace(
        KEPT, ""
    )
