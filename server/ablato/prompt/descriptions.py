"""The descriptions of tools, of their parameters and of an output schema's fields.

They are prose that the model reads, so they have segments. Names, types and enums have none.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ablato.chat import Sampling, Tool
from ablato.prompt.settings.declared import SCHEMA_PATHS
from ablato.prompt.settings.picoschema import field_name
from ablato.prompt.types import Passage, Settings, Slot
from ablato.text.spans import Span
from ablato.text.yaml_document import Document, Path
from ablato.text.yaml_scalars import locate
from ablato.wire.prose import descriptions_in


def descriptions_of(settings: Settings) -> dict[Slot, str]:
    found: dict[Slot, str] = {}
    for tool in settings.tools:
        within = descriptions_in(json.loads(tool.parameters), ("tool", tool.name, "parameters"))
        found |= {("tool", tool.name): tool.description} | {x.slot: x.text for x in within}
    fields = descriptions_in(json.loads(settings.sampling.schema or "{}"), ("schema",))
    return found | {x.slot: x.text for x in fields}


def with_descriptions(settings: Settings, texts: Mapping[Slot, str]) -> Settings:
    """With these in place of the descriptions in their slots."""

    def rewritten(schema: str, slot: Slot, is_ascii: bool) -> str:
        own = {x[len(slot) :]: text for x, text in texts.items() if x[: len(slot)] == slot}
        root = json.loads(schema) if own else None
        for path, text in own.items():
            node: Any = root
            for key in path:
                node = node[int(key) if isinstance(node, list) else key]
            node["description"] = text
        return json.dumps(root, ensure_ascii=is_ascii) if own else schema

    tools = tuple(
        Tool(
            tool.name,
            texts.get(("tool", tool.name), tool.description),
            rewritten(tool.parameters, ("tool", tool.name, "parameters"), False),
        )
        for tool in settings.tools
    )
    sampling: Sampling = settings.sampling
    if sampling.schema:
        sampling = replace(sampling, schema=rewritten(sampling.schema, ("schema",), True))
    return replace(settings, tools=tools, sampling=sampling)


def described_in(
    document: Document, text: str, file: str | None, wanted: Mapping[Slot, str]
) -> list[Passage]:
    """Those of the `wanted` descriptions that this document, read from `text`, spells out."""
    found, spellings = list[Passage](), dict(document.spellings)
    tools = [(path[:-1], name) for path, name in spellings.items() if path[-1:] == ("name",)]
    uses = Counter(document.spans[path] for path in spellings)
    for slot, description in (pair for pair in wanted.items() if pair[1].strip()):
        roots = [x for x, name in tools if name == slot[1]] if slot[0] == "tool" else SCHEMA_PATHS
        candidates = (
            path
            for path, spelling in spellings.items()
            if spelling.endswith(description) and any(path[: len(x)] == x for x in roots)
        )
        path = min(candidates, key=lambda path: _distance(path, slot), default=None)
        # One that an alias repeats cannot be cut from a single place.
        if not path or uses[document.spans[path]] > 1:
            continue
        if passage := _passage(text, document.spans[path], spellings.pop(path), description):
            found.append(replace(passage, slot=slot, file=file))
    return found


def _distance(path: Path, slot: Slot) -> tuple[bool, int]:
    """Among equal texts, the one that stands under the field's own name comes first."""
    field = slot[-1] if slot[-2:-1] == ("properties",) else ""
    return bool(field) and field not in [field_name(str(key)) for key in path], len(path)


def _passage(text: str, span: Span, spelling: str, description: str) -> Passage | None:
    """In Dotprompt's short notation a type comes first: `string, the order's number`."""
    head = spelling.removesuffix(description)
    scalar = locate(text, span, spelling)
    if not scalar or scalar.value != spelling or not re.fullmatch(r"(?:\w+ *, *)?", head):
        return None
    return Passage(scalar, start=len(head)) if scalar.places or not head else None
