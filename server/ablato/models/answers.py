"""From a reply as the store keeps it to the answer: less its reasoning, with tools' own names."""

import re
from dataclasses import replace

from ablato.chat import Reply, Request

_TAGS = ("thinking", "thought", "thoughts", "reasoning", "seed:think", "mm:think")
_MARKS = (
    ("<think>", "</think>"),
    *((f"<{name}>", f"</{name}>") for name in _TAGS),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
)


def answer_in(reply: Reply, request: Request) -> Reply:
    own = {tool.wire_name: tool.name for tool in request.tools if not request.sent}
    calls = tuple(replace(call, name=own.get(call.name, call.name)) for call in reply.tool_calls)
    return _without_reasoning(replace(reply, tool_calls=calls), request)


def _without_reasoning(reply: Reply, request: Request) -> Reply:
    """Some chat templates write the opening mark themselves, and a cut reply has no closing one."""
    content = reply.text
    for opening, closing in _MARKS:
        closed = re.search(re.escape(closing), content, re.IGNORECASE)
        reasoning = content[: closed.start() if closed else None].lstrip().lower()
        opens = reasoning.startswith(opening) or (closed and opening not in reasoning)
        if opens and not _is_asked_for(opening, request):
            return replace(reply, text=content[closed.end() :].lstrip() if closed else "")
    return reply


def _is_asked_for(opening: str, request: Request) -> bool:
    """Then it is what a line of the prompt does, and without it that line would seem ignored."""
    if (name := opening.strip("<>")) not in _TAGS:
        return False
    named = re.compile(rf"<{name}\b|\b{name}\W+(?:xml )?(?:tags?|block)|balises? \W?{name}", re.I)
    return any(named.search(message.text) for message in request.messages)
