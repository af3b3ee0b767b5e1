"""The commands that only answer, each as the JSON that the editor gets."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ablato.app.planning.options import RunOptions
from ablato.app.requirements import requirements_of
from ablato.chat import Message
from ablato.errors import InputError
from ablato.lsp.analysis import Analysis
from ablato.prompt import Prompt, refuse_errors, render
from ablato.results import ReplyPair
from ablato.text.secrets import crossed_out

_MOST_PREVIEWS = 100


def needs(prompt: Prompt, options: RunOptions) -> dict[str, Any]:
    found = requirements_of(prompt, options)
    return {"model": found.model, "key": found.key, "extras": list(found.extras)}


def replies(analysis: Analysis, offset: int, file: str | None) -> dict[str, Any] | None:
    position = analysis.prompt.segment_at(offset, file)
    verdict = None if position is None else analysis.verdicts.get(position)
    if not (verdict and verdict.result.example):
        return None
    result = verdict.result

    def shown(pair: ReplyPair) -> dict[str, Any]:
        scenario = analysis.scenario_named(pair.scenario)
        values = (
            [Message("user", f"{key}: {x}") for key, x in scenario.vars.items()] if scenario else []
        )
        last = [Message("user", scenario.user)] if scenario and scenario.user else []
        said = (*(scenario.history if scenario else ()), *values, *last)
        return asdict(pair) | {"conversation": list(map(_shown, said))}

    twins = list(map(str, verdict.twins_in(analysis.prompt)))
    return shown(verdict.result.example) | {
        "others": list(map(shown, result.other_examples)),
        "twins": twins,
    }


def preview(prompt: Prompt) -> list[dict[str, Any]]:
    refuse_errors(prompt)
    if not prompt.settings.scenarios:
        raise InputError(f"{prompt.name} has no scenarios to preview. Add some first.")
    return [
        {
            "scenario": scenario.name,
            "messages": list(map(_shown, render(prompt, scenario))),
        }
        for scenario in prompt.settings.scenarios[:_MOST_PREVIEWS]
    ]


def _shown(message: Message) -> dict[str, str]:
    return {"role": message.role, "text": crossed_out(message.content)}


def files(prompt: Prompt) -> list[str]:
    return [Path(name).absolute().as_uri() for name in prompt.files]
