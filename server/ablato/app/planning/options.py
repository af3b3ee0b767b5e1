"""What the user chose for a job, and the model that follows from it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ablato.errors import AblatoError, InputError
from ablato.models.calling.budget import Limits
from ablato.models.provider import ModelName
from ablato.models.providers import resolve_model
from ablato.models.proxy.upstreams import recorded_provider
from ablato.prompt import Prompt
from ablato.prompt.types import Traffic
from ablato.results import Method
from ablato.workspace.loading import model_named_by


@dataclass(frozen=True)
class RunOptions:
    model: str | None = None
    method: Method = "controlled"
    max_calls: int = Limits().max_calls
    max_cost: float = Limits().max_cost
    concurrency: int | None = None
    thorough: bool = False
    price: tuple[float, float] | None = None
    """Dollars a million input and output tokens, in place of the known price."""
    batch: bool = False
    focus: frozenset[int] | None = None
    origin: Literal["terminal", "editor"] = "terminal"
    drafts: bool = True
    full: bool = False
    """Ask afresh, unless the last run is incomplete, and carry nothing over."""
    default_model: str | None = None
    """For a prompt that names none."""


def read_price(text: str) -> tuple[float, float]:
    amount = r"\s*\$?(\d+\.?\d*|\.\d+)\s*"
    if found := re.fullmatch(f"{amount},{amount}", text):
        return float(found[1]), float(found[2])
    raise InputError(
        f"The price {text!r} cannot be read. Give dollars a million input and output tokens: 3,15"
    )


def chosen_model(path: Path, prompt: Prompt, options: RunOptions) -> ModelName:
    name = options.model or model_named_by(path, prompt) or options.default_model
    if prompt.traffic and name:
        return _recorded_model(prompt, prompt.traffic, name)
    if not name:
        raise InputError(
            f"{prompt.name} names no model. Add `model: anthropic/claude-haiku-5-5` or another "
            "to its settings, or pass --model.",
            "model",
        )
    return resolve_model(name)


def _recorded_model(prompt: Prompt, traffic: Traffic, name: str) -> ModelName:
    """Its requests are in one provider's format, and may go only where the app sent them."""
    again = traffic.command or "COMMAND"
    if not traffic.calls:
        raise InputError(
            f"{prompt.name} has no recording of this text. Run: ablato record -- {again}", "record"
        )
    if traffic.changed:
        raise InputError(
            f"{traffic.changed[0]} has changed since it was recorded. Run: ablato record -- "
            f"{again}",
            "record",
        )
    named = resolve_model(name)
    model = ModelName(recorded_provider(named.provider.prefix, traffic.url_variable), named.name)
    if model.endpoint != traffic.endpoint:
        raise InputError(
            f"{traffic.url_variable} is not what it was for the recording, so your users' words "
            "would go to another endpoint. Set it as it was, or record again."
        )
    return model


def model_in_force(path: Path, prompt: Prompt, name: str | None) -> str | None:
    """The one that verdicts must be from to be fresh. None where no run could start."""
    with suppress(AblatoError):
        return str(chosen_model(path, prompt, RunOptions(default_model=name)))
    return None
