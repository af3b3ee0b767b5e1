"""What is still missing for a run, so that an editor can offer to set it up."""

from contextlib import suppress
from dataclasses import dataclass

from ablato.app.planning.options import RunOptions
from ablato.errors import SetupError
from ablato.models.embedders import EMBEDDERS
from ablato.models.provider import ModelName, from_environment
from ablato.models.providers import resolve_model
from ablato.models.proxy.upstreams import recorded_provider
from ablato.prompt import Prompt


@dataclass(frozen=True)
class Requirements:
    model: str | None
    """The model that a run would use, as it was written."""
    key: str | None
    """The environment variable of a missing key, the model's first."""
    extras: tuple[str, ...]


def requirements_of(prompt: Prompt, options: RunOptions) -> Requirements:
    name = prompt.settings.model or options.default_model
    key, extras = None, []
    # A name that is no model's is left for the run to explain.
    with suppress(SetupError):
        model = resolve_model(name or "")
        if prompt.traffic and prompt.traffic.url_variable:
            model = ModelName(
                recorded_provider(model.provider.prefix, prompt.traffic.url_variable), ""
            )
        key, extras = model.missing_key, [model.provider.extra]
    if embedder := EMBEDDERS.get(prompt.settings.embeddings):
        key = key or (None if from_environment(embedder.key_variable) else embedder.key_variable)
        extras.append(embedder.extra)
    return Requirements(
        name, key, tuple(extra.name for extra in extras if extra and extra.is_missing)
    )
