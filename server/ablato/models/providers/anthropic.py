"""Claude, from Anthropic itself."""

from functools import partial

from ablato.models.apis import opened
from ablato.models.completion import Adapter
from ablato.models.provider import ModelName, Provider
from ablato.models.traits import claude_takes_prefill


def _messages(model: ModelName) -> Adapter:
    from ablato.models.apis.anthropic_messages import AnthropicMessages, client_for

    return AnthropicMessages(model, client_for(model))


PROVIDER = Provider(
    prefix="anthropic",
    example="claude-haiku-5-5",
    url="https://api.anthropic.com",
    url_variable="ANTHROPIC_BASE_URL",
    key_variable="ANTHROPIC_API_KEY",
    token_variable="ANTHROPIC_AUTH_TOKEN",
    headers_variable="ANTHROPIC_CUSTOM_HEADERS",
    takes_prefill=claude_takes_prefill,
    connect=lambda model, _: opened(partial(_messages, model)),
    has_batches=True,
)
