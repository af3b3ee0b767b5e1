"""A request that an app sent, in the terms that estimates and caps work with."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ablato.chat import Api, Message, Reasoning, Request, Sampling, Sent, Tool
from ablato.text.yaml_document import as_mapping
from ablato.wire.conversations import entries_of, read_conversation
from ablato.wire.prose import descriptions_in, functions_in

UNLIMITED_REPLY_TOKENS = 16_384
"""What the caps set aside for the reply to a request that names no limit."""
_PATHS: dict[Api, str] = {
    "chat": "/chat/completions",
    "responses": "/responses",
    "anthropic": "(?:^|/v1)/messages",
    "gemini": ":(?:generateContent|streamGenerateContent)",
}
_MODEL_IN_PATH = re.compile(r"(?<=/models/)[^/:]+|(?<=/deployments/)[^/]+")
_HOLD_REASONING = (
    "reasoning",
    "thinking",
    "thinkingconfig",
    "outputconfig",
    "additionalproperties",
)
_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")


def api_at(path: str) -> Api | None:
    """None for any other call, such as one for embeddings."""
    return next((api for api, end in _PATHS.items() if re.search(rf"{end}/?(\?|$)", path)), None)


def model_of(path: str, body: dict[str, Any]) -> str:
    named = _MODEL_IN_PATH.search(path)
    return named[0] if named else str(body.get("model") or "")


def without_credentials(path: str) -> str:
    """Of the query, only what chooses the API stays."""
    path, _, query = path.partition("?")
    kept = [x for x in query.split("&") if x.partition("=")[0] in ("alt", "api-version", "beta")]
    return path + f"?{'&'.join(kept)}" * bool(kept)


def for_model(sent: Sent, name: str) -> Sent:
    body = json.loads(sent.body)
    if model_of(sent.path, body) == name:
        return sent
    body |= {"model": name} if "model" in body else {}
    return Sent(sent.api, _MODEL_IN_PATH.sub(lambda _: name, sent.path), json.dumps(body))


def reasoning_in(settings: Mapping[str, Any]) -> Reasoning:
    """Under any API's or SDK's name for it."""
    for key, value in settings.items():
        name = key.lower().replace("_", "")
        if name in _HOLD_REASONING and isinstance(value, dict):
            is_off = value.get("type") == "disabled" or value.get("enabled") is False
            if (found := "none" if is_off else reasoning_in(value)) is not None:
                return found
        elif name in ("reasoningeffort", "effort", "thinkinglevel") and isinstance(value, str):
            return value.lower()
        elif name in ("thinkingbudget", "budgettokens") and isinstance(value, int):
            return value or "none"
    return None


def request_of(api: Api, path: str, body: dict[str, Any]) -> Request:
    conversation = read_conversation(entries_of(body))
    system = [Message("system", conversation.instructions)] * bool(conversation.instructions)
    tools = tuple(Tool(str(x["name"]), "", json.dumps(x)) for x in functions_in(body))
    settings = body | as_mapping(body.get("generationConfig"))
    limits = (x for x in map(settings.get, _LIMITS) if isinstance(x, int))
    form = settings.get("response_format") or settings.get("text") or settings.get("output_config")
    is_described = any(descriptions_in(form, ("schema",)))
    return Request(
        (*system, *conversation.messages),
        next(limits, UNLIMITED_REPLY_TOKENS),
        tools=tools,
        sampling=Sampling(
            schema=json.dumps(form) if is_described else None, reasoning=reasoning_in(settings)
        ),
        sent=Sent(api, path, json.dumps(body)),
    )
