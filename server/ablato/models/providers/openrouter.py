"""OpenRouter, a gateway to many vendors' models."""

from ablato.models.apis import connect_openai_chat
from ablato.models.provider import Provider
from ablato.models.traits import claude_takes_prefill

PROVIDER = Provider(
    prefix="openrouter",
    example="anthropic/claude-haiku-4.5",
    url="https://openrouter.ai/api/v1",
    url_variable="OPENROUTER_BASE_URL",
    key_variable="OPENROUTER_API_KEY",
    takes_prefill=lambda model: (
        claude_takes_prefill(model)
        if "claude" in model.name
        else not model.name.startswith(("openai/", "google/gemini"))
    ),
    connect=connect_openai_chat,
)
