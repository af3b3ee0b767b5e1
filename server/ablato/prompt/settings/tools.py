"""The tools that a prompt offers the model: those of the settings, and its front matter's own."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from ablato.chat import Tool
from ablato.errors import InputError
from ablato.prompt.scenarios.promptfoo import report_unsupported
from ablato.prompt.settings.file_values import file_named
from ablato.prompt.settings.picoschema import to_json_schema
from ablato.text.secrets import crossed_out
from ablato.text.spans import Source
from ablato.text.yaml_document import Document, Path, as_mapping, read_json, read_yaml

_NAME = re.compile(r"[A-Za-z0-9_./:-]{1,128}")
_OWN_LISTS = (("toolDefs",), ("model", "parameters", "tools"), ("tools",))
_PROMPTY_TYPES = {"float": "number"}


def configured_tools(document: Document, entries: list[Any], path: Path) -> Iterator[Tool]:
    names = set()
    for index, entry in enumerate(entries):
        if entry is None:
            continue
        try:
            tool = _tool(entry)
            if tool.wire_name in names:
                raise InputError(f"The tool '{tool.name}' is given twice. Remove one.")
        except InputError as error:
            document.report(document.span((*path, index)), str(error))
        else:
            names.add(tool.wire_name)
            yield tool


def in_own_shape(entry: Any) -> Any:
    """A tool in OpenAI's, Anthropic's or MCP's shape, with the keys that the settings use."""
    fields = as_mapping(entry)
    if fields.get("type") != "function" and not fields.keys() & {
        "inputSchema",
        "input_schema",
        "parametersJsonSchema",
    }:
        return entry
    fields = as_mapping(fields.get("function", fields))
    schema = fields.get("inputSchema", fields.get("input_schema", fields.get("parameters")))
    schema = schema or fields.get("parametersJsonSchema")
    own = {"name": fields.get("name"), "description": fields.get("description")}
    return {key: value for key, value in (own | {"parameters": schema}).items() if value}


def tools_in_file(source: Source) -> tuple[Document, list[Tool]]:
    is_json = source.name.lower().endswith(".json")
    text = crossed_out(source.text)
    document = read_json(text, source) if is_json else read_yaml(text, file=source)
    entries = document.at("result", "tools") or document.at("tools") or document.data
    if isinstance(entries, list) and all(isinstance(entry, str | dict) for entry in entries):
        return document, list(configured_tools(document, list(map(in_own_shape, entries)), ()))
    if not document.problems:
        message = "This is no list of tools. List them in OpenAI's, Anthropic's or MCP's shape."
        document.report((0, 0), message)
    return document, []


def logged_tools(entries: object, known: Collection[str]) -> Iterator[Tool]:
    """Those that can be read, and are not known yet."""
    for entry in map(in_own_shape, entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict) and str(entry.get("name")) not in known:
            with suppress(InputError):
                tool = _tool(entry)
                yield Tool(tool.name, crossed_out(tool.description), crossed_out(tool.parameters))


def own_tools(front: Document, file_name: str) -> Iterator[Tool]:
    """Definitions come before bare names. A fault here stops no run."""
    if file_name.lower().endswith((".md", ".mdc")):
        return  # There `tools` lists those of an editor or an agent, which only it can describe.
    for path in _OWN_LISTS:
        entries = front.at(*path)
        if file_named(entries):
            continue
        if entries and not isinstance(entries, list):
            cure = "List the tools here, or under `tools` in the settings."
            report_unsupported(front, front.span(path), f"This `{path[-1]}`", cure)
            continue
        for index, entry in enumerate(entries or ()):
            try:
                yield _tool(_own_entry(entry))
            except InputError as error:
                report_unsupported(front, front.span((*path, index)), "This tool", str(error))


def own_tool_files(front: Document) -> Iterator[tuple[str, Path]]:
    """As in Prompty's `tools: ${file:functions.json}`."""
    return ((name, path) for path in _OWN_LISTS if (name := file_named(front.at(*path))))


def distinct(*tools: Tool) -> tuple[Tool, ...]:
    """The first of each name."""
    by_name: dict[str, Tool] = {}
    for tool in tools:
        by_name.setdefault(tool.wire_name, tool)
    return tuple(by_name.values())


def _own_entry(entry: object) -> dict[str, Any]:
    if isinstance(entry, str):
        return {"name": entry.rpartition("/")[2]}  # Genkit leaves out the plugin's name too.
    fields = as_mapping(entry)
    if fields.get("kind", fields.get("type", "function")) not in ("function", "custom"):
        raise InputError("Only functions can be offered.")
    fields = as_mapping(fields.get("function", fields))
    parameters = fields.get("inputSchema", fields.get("input_schema", fields.get("parameters")))
    listed = as_mapping(parameters).get("properties", parameters)
    return fields | {
        "parameters": prompty_schema(listed) if isinstance(listed, list) else parameters
    }


def prompty_schema(parameters: list[Any]) -> dict[str, Any]:
    properties, required = {}, []
    for parameter in map(as_mapping, parameters):
        name, kind = parameter.get("name"), parameter.get("kind", parameter.get("type", "string"))
        if not isinstance(name, str) or not isinstance(kind, str):
            raise InputError("Give each parameter a `name` and a `kind`.")
        schema = {
            "type": _PROMPTY_TYPES.get(kind, kind),
            "description": parameter.get("description"),
            "enum": parameter.get("enumValues"),
        }
        properties[name] = {key: value for key, value in schema.items() if value}
        if parameter.get("required"):
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}


def _tool(entry: str | dict[str, Any]) -> Tool:
    fields: dict[str, Any] = {"name": entry} if isinstance(entry, str) else entry
    name, parameters = fields.get("name"), fields.get("parameters")
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InputError("Give the tool a `name` of up to 128 letters, digits, dots, _ or -.")
    schema = to_json_schema(parameters) if parameters else {}
    if schema.get("type", "object") != "object":
        raise InputError(f"The parameters of '{name}' must be an object. Give each one a name.")
    schema = {"type": "object", "properties": {}} | schema
    return Tool(name, str(fields.get("description") or ""), json.dumps(schema, ensure_ascii=False))
