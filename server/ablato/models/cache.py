"""What the models need from a store, and the keys under which they keep things there."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple
from typing import Protocol

from ablato.chat import Reply, Request, Sampling
from ablato.models.provider import ModelName


class ReplyCache(Protocol):
    def reply(self, key: str) -> Reply | None: ...

    def save_reply(self, key: str, reply: Reply) -> None: ...


class VectorCache(Protocol):
    def vector(self, key: str) -> Sequence[float] | None: ...

    def save_vector(self, key: str, vector: Sequence[float]) -> None: ...


def reply_key(model: ModelName, request: Request) -> str:
    """Changing what goes into this makes every user pay for their replies again."""
    name = model.provider.identity(model.name)
    messages = [
        (x.role, x.text, *((y.name, y.arguments) for y in x.tool_calls)) for x in request.messages
    ]
    tools = [(tool.name, tool.description, tool.parameters) for tool in request.tools]
    asked = (messages, request.max_tokens, request.repeat, *tools)
    sampling = [] if request.sampling == Sampling() else [astuple(request.sampling)[:4]]
    if request.sampling.reasoning is not None or request.sampling.is_strict:
        sampling.append(astuple(request.sampling)[4:])
    sent = astuple(request.sent) if request.sent else ()
    return _hash(model.provider.prefix, name, model.custom_url, *asked, *sampling, *sent)


def vector_key(model: str, custom_url: str | None, text: str) -> str:
    return _hash(model, custom_url, text)


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
