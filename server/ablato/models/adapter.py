"""What the adapters of all providers share: limits, notes, and what a model's name tells."""

import re
from collections.abc import AsyncIterator, Collection
from typing import Any

from ablato.models.faults import LostReplyError
from ablato.models.provider import ModelName

CONNECT_SECONDS = 5.0
REPLY_SECONDS = 300.0
MOST_REPLY_BYTES = 2_000_000
_STREAM_OVERHEAD = 10
NO_TEMPERATURE = "{model} does not accept temperature 0, so its replies vary from call to call."
REFUSED = "[refused]"
"""The text of a refusal that came without any: it is a reply, and not an empty one."""

_CLAUDE_WITH_TEMPERATURE = re.compile(r"claude-(3|haiku-4-5|sonnet-4-[56]|opus-4-[56])")
_CLAUDE_WITH_PREFILL = re.compile(r"claude-(3|[a-z]+-4(-[015]\b|-20|@|$))")
_RECENT_GEMINI = re.compile(r"gemini-(?![12]-)")


def known_limits(model: ModelName) -> tuple[str, ...]:
    """What the name alone tells, so it can be said of a run that made no call."""
    name = model.name.rpartition("/")[2].replace(".", "-")
    name = name[max(name.find("claude-"), 0) :]  # Bedrock puts a region and a vendor in front.
    is_claude = model.provider.prefix == "anthropic" or name.startswith("claude-")
    if model.is_free:
        return ()
    if (is_claude and not _CLAUDE_WITH_TEMPERATURE.match(name)) or name.startswith("gpt-6"):
        return (NO_TEMPERATURE.format(model=model),)
    if _RECENT_GEMINI.match(name):
        return (f"Recent Gemini models ignore temperature 0, so the replies of {model} may vary.",)
    return ()


def claude_takes_prefill(model: ModelName) -> bool:
    return bool(_CLAUDE_WITH_PREFILL.search(model.name))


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
