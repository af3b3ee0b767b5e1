"""`reword`: tries other wordings of one segment, and offers one only if it measures better."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ablato.app.job import Job, Ledger
from ablato.app.planning.costs import plan_extra_calls
from ablato.app.planning.counts import calls_to_compare
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_from_nothing
from ablato.errors import InputError
from ablato.measure import policy
from ablato.present.verdicts import count
from ablato.prompt import Prompt, refuse_errors
from ablato.prompt.editing import Texts
from ablato.prompt.rewording import reworded, reworded_files
from ablato.results import Rewording, Wording
from ablato.subjects.asking import Asker
from ablato.text.secrets import masked
from ablato.tracking import track
from ablato.workspace.editing import shared_segments
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt

if TYPE_CHECKING:
    from ablato.measure.features.distance import MakeSpace

_MOST_WORDINGS = 8


def reword_job(
    path: Path, prompt: Prompt, position: int, wordings: Sequence[str], options: RunOptions
) -> Job[Rewording]:
    """Changes no file. With no `wordings`, the model drafts a few."""
    if options.method == "classic":
        raise InputError("The classic method cannot tell a change from noise. Leave out --method.")
    if why := shared_segments(path, prompt).get(position):
        raise InputError(f"This segment is not reworded on the word of one prompt. {why}")
    plan = plan_from_nothing(path, prompt, options)
    given = list(dict.fromkeys(" ".join(text.split()) for text in wordings))
    _require_usable(path, prompt, position, given)
    number = len(given) or policy.DRAFTED_WORDINGS
    each = calls_to_compare(prompt, plan.design, 2)
    # The wordings share the replies to the present text, and the winner is tried again.
    plan = plan_extra_calls(plan, each * (number + 3) // 2)
    verdict = track(known_runs(path, prompt), prompt).get(position)
    may_shorten = verdict is not None and verdict.result.verdict == "low"

    async def find(asker: Asker, make_space: "MakeSpace") -> tuple[list[Wording], Wording | None]:
        from ablato.subjects.rewording import try_wordings

        return await try_wordings(position, given, may_shorten, plan.design, asker, make_space)

    async def work(ledger: Ledger) -> Rewording:
        step = await ledger.step(plan, "reword", find)
        tried, winner = step.value
        winner = None if step.usage.incomplete else winner
        texts: Texts = {None: prompt.text}
        if winner:
            texts = reworded_files(prompt, position, winner.text)
        return Rewording(prompt, position, tuple(tried), winner, texts, step.usage)

    return Job(f"{count(number, 'wording')} and {plan.inputs}", plan.model, plan.estimate, work)


def _require_usable(path: Path, prompt: Prompt, position: int, wordings: Sequence[str]) -> None:
    if len(wordings) > _MOST_WORDINGS or "" in wordings:
        raise InputError(f"Give up to {_MOST_WORDINGS} wordings, none of them blank.")
    for text in wordings:
        try:
            new = reworded(prompt, position, text)
        except InputError as error:
            raise InputError(f"“{masked(text)}” cannot take the line's place. {error}") from error
        refuse_errors(load_prompt(path, new.text))
