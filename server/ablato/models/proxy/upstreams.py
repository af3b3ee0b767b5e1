"""The variables that point a client at an endpoint, and where each leads without the proxy."""

from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from ablato.errors import SetupError
from ablato.models.apis import opened
from ablato.models.completion import Adapter
from ablato.models.events import OnEvent
from ablato.models.provider import ModelName, Provider, from_environment
from ablato.models.providers import anthropic, azure, googleai, openai

_GEMINI = replace(
    googleai.PROVIDER, url="https://generativelanguage.googleapis.com", root_variable=None
)
_VARIABLES = (
    (openai.PROVIDER, ("OPENAI_BASE_URL", "OPENAI_API_BASE")),
    (anthropic.PROVIDER, ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE")),
    (_GEMINI, ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE")),
    (azure.PROVIDER, ("AZURE_OPENAI_ENDPOINT",)),
)
_VERSIONS = {"anthropic": "/v1", "googleai": "/v1beta"}
"""Some clients hold this to be a part of the address, and others of the path."""


def upstreams() -> dict[str, Provider]:
    """By the variable that the proxy takes over. An unset one follows its sibling that is set."""
    found = {}
    for provider, variables in _VARIABLES:
        is_set = [variable for variable in variables if from_environment(variable)]
        for variable in variables if is_set or provider.url else ():
            source = variable if variable in is_set else next(iter(is_set), variables[0])
            found[variable] = _replaying(provider, source)
    return found


def recorded_provider(prefix: str, variable: str) -> Provider:
    """Raises SetupError for one that cannot be recorded."""
    for provider, variables in _VARIABLES:
        if provider.prefix == prefix and variable in variables:
            return _replaying(provider, variable)
    raise SetupError(
        f"The requests were not recorded for {prefix}. Name a model of their provider.", "model"
    )


def whole_path(provider: Provider, path: str) -> str:
    """From the endpoint on."""
    version = "" if ModelName(provider, "").custom_url else _VERSIONS.get(provider.prefix, "")
    return path if path.startswith(("/v1", "/upload/")) else version + path


def _replaying(provider: Provider, variable: str) -> Provider:
    return replace(
        provider,
        url_variable=variable,
        connect=_connect,
        has_batches=False,
        key_is_optional_elsewhere=True,
        takes_prefill=lambda _model: True,
    )


def _connect(model: ModelName, _: OnEvent) -> AbstractAsyncContextManager[Adapter]:
    def make() -> Adapter:
        from ablato.models.apis.replay import Replay

        return Replay(model)

    return opened(make)
