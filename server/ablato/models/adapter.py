"""What the adapters of all providers share: limits and notes."""

from collections.abc import AsyncIterator, Collection
from typing import Any

from ablato.chat import Reasoning
from ablato.errors import SetupError
from ablato.models.faults import LostReplyError
from ablato.models.provider import ModelName

CONNECT_SECONDS = 5.0
REPLY_SECONDS = 300.0
MOST_REPLY_BYTES = 2_000_000
_STREAM_OVERHEAD = 10
REFUSED = "[refused]"
"""The text of a refusal that came without any: it is a reply, and not an empty one."""


def no_reasoning(model: ModelName, reasoning: Reasoning) -> SetupError:
    """Verdicts at another effort would be about another set-up."""
    return SetupError(
        f"{model} does not take the reasoning '{reasoning}'. "
        "Give `reasoning` another value in the settings, or choose another model.",
        "model",
    )


def unsent_note(model: ModelName, names: Collection[str]) -> list[str]:
    return [f"{model} could not be sent the prompt's {', '.join(sorted(names))}."] * bool(names)


def reported_name(name: object) -> str | None:
    """A server may put anything where the model's name belongs."""
    return name[:200] if isinstance(name, str) and name and name.isprintable() else None


def encodable(text: str) -> str:
    """JSON and YAML escapes can hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


async def bound_reply(response: Any) -> None:
    """A hook for an HTTP client, so that it stops reading a reply that is too large."""
    chunks, most = response.aiter_bytes, MOST_REPLY_BYTES
    if "event-stream" in response.headers.get("content-type", ""):
        most *= _STREAM_OVERHEAD

    async def bounded(*arguments: Any) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in chunks(*arguments):
            if (size := size + len(chunk)) > most:
                await response.aclose()
                raise LostReplyError(
                    f"The reply is over the limit of {most // 10**6} MB. "
                    "Check that the server heeds max_tokens."
                )
            yield chunk

    if response.request.method == "POST":  # What is fetched by GET is a whole batch.
        response.aiter_bytes = bounded
