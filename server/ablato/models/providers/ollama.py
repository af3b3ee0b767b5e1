"""Ollama, which runs on the user's machine."""

from ablato.models.apis import connect_openai_chat
from ablato.models.provider import Provider

PROVIDER = Provider(
    prefix="ollama",
    example="gemma4",
    url="http://localhost:11434/v1",
    url_variable="OLLAMA_BASE_URL",
    # It passes calls to a cloud model on to its own paid service.
    is_free=lambda name: not name.lower().endswith((":cloud", "-cloud")),
    takes_prefill=lambda _model: True,
    concurrency=4,
    cure_if_not_found="Check the model's name, and that Ollama has pulled it.",
    cure_if_cut="Raise OLLAMA_CONTEXT_LENGTH on the Ollama server",
    connect=connect_openai_chat,
)
