"""What is sent to a model and what comes back, in no provider's format."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

Role = Literal["system", "user", "assistant", "tool"]
Api = Literal["chat", "responses", "anthropic", "gemini"]
Reasoning = str | int | None
"""An effort such as `low`, or a budget of tokens, which is -1 for Gemini's own choice.

None leaves it to the provider.
"""

FILTERED = "[refused by a content filter]"
"""Stands for the reply to a request that no model got to see."""
_TOOL_INSTRUCTION_TOKENS = 1024
_TOKENS_PER_TOOL = 64
_LONGEST_NAME = 64


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: str
    """JSON with sorted keys, or the model's own text where that was not JSON."""
    signature: str = field(default="", compare=False)
    """Gemini's proof of the thinking that led to it, where a log has that."""

    @property
    def wire_name(self) -> str:
        return _legal(self.name)


@dataclass(frozen=True, slots=True)
class Message:
    """An assistant's calls are followed at once by one `tool` message each, in their order."""

    role: Role
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    uncached: int = 0
    """So many characters at the end of the text differ from call to call."""
    thinking: str = field(default="", compare=False)
    """What the model thought before it, where a log has that."""
    is_memory: bool = field(default=False, compare=False)
    """An agent's file of instructions, which its host sends as a message of the user's."""

    @property
    def instructs(self) -> bool:
        return self.role == "system" or self.is_memory

    @property
    def prefix(self) -> str:
        """The part of the text that is worth a place in a provider's prompt cache."""
        return self.text[: len(self.text) - self.uncached]

    @property
    def content(self) -> str:
        """The text and the calls, for sizes and for words."""
        return " ".join((self.text, *(f"{x.name} {x.arguments}" for x in self.tool_calls)))


@dataclass(frozen=True, slots=True)
class Tool:
    """Offered to the model, and never executed."""

    name: str
    description: str
    parameters: str
    """The JSON Schema of an object, as JSON."""

    @property
    def wire_name(self) -> str:
        return _legal(self.name)


@dataclass(frozen=True, slots=True)
class Sampling:
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    schema: str | None = None
    """The JSON Schema that a reply must follow, as JSON."""
    others: tuple[tuple[str, float], ...] = ()
    """Under OpenAI's names, such as `top_p`."""
    reasoning: Reasoning = None
    is_strict: bool = False
    """The provider is to enforce the schema."""


@dataclass(frozen=True, slots=True)
class Sent:
    """A request as an app sent it, without its headers."""

    api: Api
    path: str
    """From the provider's endpoint on."""
    body: str


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    repeat: int = 0
    """Tells apart equal requests that each need a reply of their own."""
    tools: tuple[Tool, ...] = ()
    sampling: Sampling = field(default=Sampling())
    sent: Sent | None = None
    """Of a recording. This is what goes out, and the other fields only describe it."""

    @property
    def prefill(self) -> str:
        """The start of the reply, where the prompt gives it."""
        return (
            self.messages[-1].text
            if self.messages and self.messages[-1].role == "assistant"
            else ""
        )

    def completed(self, reply: "Reply") -> "Reply":
        """With the prefill in front. Some servers have put it there already."""
        is_whole = reply.text.startswith(self.prefill)
        return reply if is_whole else replace(reply, text=self.prefill + reply.text)

    @property
    def estimated_tokens(self) -> int:
        tools = (tool.name + tool.description + tool.parameters for tool in self.tools)
        return sum(map(estimate_tokens, (*tools, *(message.content for message in self.messages))))

    @property
    def most_tool_tokens(self) -> int:
        """No token is shorter than a byte, and providers add instructions of their own."""
        texts = (tool.name + tool.description + tool.parameters for tool in self.tools)
        sizes = [len(text.encode("utf-8", "surrogatepass")) + _TOKENS_PER_TOOL for text in texts]
        sizes += [len(schema.encode())] if (schema := self.sampling.schema) else []
        return sum(sizes) + _TOOL_INSTRUCTION_TOKENS if sizes else 0


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """The answer alone, without reasoning."""
    truncated: bool = False
    tool_calls: tuple[ToolCall, ...] = ()
    answered_by: str | None = field(default=None, compare=False)
    """The model as the server names it, which may be more exact than the name asked for."""

    @property
    def is_usable(self) -> bool:
        """An empty reply that ran out of tokens says nothing about the prompt."""
        return bool(self.text.strip() or self.tool_calls) or not self.truncated


def _legal(name: str) -> str:
    """MCP allows more in a tool's name than providers do."""
    legal = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (
        legal
        if len(legal) <= _LONGEST_NAME
        else f"{legal[: _LONGEST_NAME - 8]}{zlib.crc32(name.encode()):08x}"
    )


def with_call_ids(messages: Iterable[Message]) -> Iterator[tuple[Message, list[str]]]:
    """Each message, with the ids of the calls that it makes, or of the one that it answers."""
    made = answered = 0
    for message in messages:
        if message.role == "tool":
            answered += 1
            yield message, [f"call{answered:05}"]
        else:
            yield message, [f"call{made + n + 1:05}" for n in range(len(message.tool_calls))]
            made += len(message.tool_calls)


def estimate_tokens(text: str) -> int:
    """A count that needs no tokenizer: close for prose, and only used for estimates."""
    return -(-len(text.encode("utf-8", "replace")) // 4)
