"""Amazon Bedrock."""

from functools import partial

from ablato.errors import SetupError
from ablato.models.apis import opened
from ablato.models.completion import Adapter
from ablato.models.provider import Extra, ModelName, Provider
from ablato.models.traits import claude_takes_prefill


def _messages(model: ModelName) -> Adapter:
    from anthropic import AsyncAnthropicBedrock

    from ablato.models.apis.anthropic_messages import (
        AnthropicMessages,
        client_options,
        with_own_headers,
    )

    try:
        client = AsyncAnthropicBedrock(
            api_key=model.key or None, base_url=model.custom_url, **client_options()
        )
    except Exception as error:  # Also the cloud's own library, on a faulty profile.
        raise SetupError(
            f"{model} is not set up ({type(error).__name__}). Set AWS_REGION."
        ) from None
    return AnthropicMessages(model, with_own_headers(client, model))


def _adapter(model: ModelName) -> Adapter:
    if "claude" in model.name:
        return _messages(model)
    from ablato.models.apis.bedrock_converse import BedrockConverse

    return BedrockConverse(model)


PROVIDER = Provider(
    prefix="bedrock",
    example="us.anthropic.claude-haiku-4-5-20251001-v1:0",
    url_variable="ANTHROPIC_BEDROCK_BASE_URL",
    token_variable="AWS_BEARER_TOKEN_BEDROCK",
    extra=Extra("bedrock", ("boto3",)),
    priced_as="aws",
    headers_variable="ANTHROPIC_CUSTOM_HEADERS",
    finds_credentials=True,
    takes_prefill=claude_takes_prefill,
    connect=lambda model, _: opened(partial(_adapter, model)),
)
