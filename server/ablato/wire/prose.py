"""The prose in a request to any of the APIs: its instructions, its inputs and its descriptions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ablato.text.yaml_document import as_mapping

SYSTEM, USER = ("system",), ("user",)
_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_SCHEMA_KEYS = (
    *("response_format", "text", "output_config", "output_format"),
    *("generationConfig", "generation_config"),
)
_DATA_KEYWORDS = ("default", "const", "enum", "examples", "example")
"""Their content is data, even where it has a key named `description`."""


class Prose(NamedTuple):
    """A string in a request, which can be replaced in place."""

    slot: tuple[str, ...]
    holder: dict[str, Any]
    key: str

    @property
    def text(self) -> str:
        return str(self.holder[self.key])


def prose_in(request: dict[str, Any]) -> Iterator[Prose]:
    """System text, the user's messages, tools, then the output's schema."""
    for key in _SYSTEM_KEYS:
        yield from _texts(SYSTEM, request, key)
    entries = request.get("messages") or request.get("input") or request.get("contents")
    if isinstance(entries, list):
        for slot, roles in ((SYSTEM, ("system", "developer")), (USER, ("user", None))):
            for entry in (x for x in map(as_mapping, entries) if x.get("role") in roles):
                if "role" in entry or "parts" in entry:
                    yield from _texts(slot, entry, "parts" if "parts" in entry else "content")
    else:
        yield from _texts(USER, request, "input")
    for tool in functions_in(request):
        yield from descriptions_in(tool, ("tool", str(tool["name"])))
    for key in _SCHEMA_KEYS:
        yield from descriptions_in(request.get(key), ("schema",))


def functions_in(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The definitions of its tools."""
    tools = request.get("tools") or request.get("functions")
    for tool in map(as_mapping, tools if isinstance(tools, list) else ()):
        declared = tool.get("functionDeclarations") or tool.get("function_declarations")
        functions = declared if isinstance(declared, list) else [tool.get("function", tool)]
        yield from (x for x in map(as_mapping, functions) if "name" in x)


def descriptions_in(schema: object, slot: tuple[str, ...]) -> Iterator[Prose]:
    members = enumerate(schema) if isinstance(schema, list) else as_mapping(schema).items()
    is_keyword = slot[-1] not in ("properties", "$defs", "definitions")
    for key, value in members:
        if key == "description" and isinstance(value, str):
            yield Prose(slot, as_mapping(schema), "description")
        elif not (is_keyword and key in _DATA_KEYWORDS):
            yield from descriptions_in(value, (*slot, str(key)))


def extend_system(request: dict[str, Any], text: str) -> None:
    """In a block of its own where there are blocks, so that a cached one stays as it is."""
    last = [prose for prose in prose_in(request) if prose.slot == SYSTEM][-1]
    if last.key == "text" and isinstance(blocks := request.get("system"), list):
        blocks.append({"type": "text", "text": text.strip()})
    else:
        last.holder[last.key] += text


def acts_outside(request: dict[str, Any]) -> bool:
    """Whether sending it again would add to a stored conversation, or run a remote tool."""
    tools = request.get("tools")
    kinds = {str(as_mapping(x).get("type")) for x in (tools if isinstance(tools, list) else ())}
    is_stateful = any(map(request.get, ("conversation", "background", "mcp_servers", "container")))
    return is_stateful or not kinds.isdisjoint(("mcp", "mcp_toolset"))


def _texts(slot: tuple[str, ...], holder: dict[str, Any], key: str) -> Iterator[Prose]:
    match holder.get(key):
        case str():
            yield Prose(slot, holder, key)
        case {"parts": list(parts)} | list(parts):
            blocks = (x for x in map(as_mapping, parts) if isinstance(x.get("text"), str))
            yield from (Prose(slot, block, "text") for block in blocks)
