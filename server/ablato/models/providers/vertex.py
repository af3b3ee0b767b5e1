"""Google's Vertex AI."""

from functools import partial

from ablato.errors import SetupError
from ablato.models.apis import opened
from ablato.models.completion import Adapter
from ablato.models.provider import Extra, ModelName, Provider, from_environment
from ablato.models.traits import claude_takes_prefill


def _messages(model: ModelName) -> Adapter:
    from anthropic import NOT_GIVEN, AsyncAnthropicVertex

    from ablato.models.apis.anthropic_messages import (
        AnthropicMessages,
        client_options,
        with_own_headers,
    )

    project = from_environment("ANTHROPIC_VERTEX_PROJECT_ID") or from_environment(
        "GOOGLE_CLOUD_PROJECT"
    )
    try:
        client = AsyncAnthropicVertex(
            project_id=project or NOT_GIVEN,
            access_token=model.key or None,
            base_url=model.custom_url,
            **client_options(),
        )
    except Exception as error:  # Also the cloud's own library, on a faulty profile.
        raise SetupError(
            f"{model} is not set up ({type(error).__name__}). Set CLOUD_ML_REGION."
        ) from None
    return AnthropicMessages(model, with_own_headers(client, model))


def _adapter(model: ModelName) -> Adapter:
    if "claude" in model.name:
        return _messages(model)
    from ablato.models.apis.vertex_chat import vertex_chat

    return vertex_chat(model)


PROVIDER = Provider(
    prefix="vertex",
    example="claude-haiku-4-5",
    url_variable="ANTHROPIC_VERTEX_BASE_URL",
    token_variable="CLOUDSDK_AUTH_ACCESS_TOKEN",
    extra=Extra("vertex", ("google", "google.auth")),
    priced_as="google",
    headers_variable="ANTHROPIC_CUSTOM_HEADERS",
    finds_credentials=True,
    takes_prefill=claude_takes_prefill,
    connect=lambda model, _: opened(partial(_adapter, model)),
)
