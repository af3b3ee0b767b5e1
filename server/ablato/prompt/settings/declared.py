"""What a prompt says in its own tool's keys: the model, the output's form, tests and checks."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ablato.chat import Sampling
from ablato.errors import InputError
from ablato.prompt.scenarios.assertions import RuleEntry, filled, github_rules
from ablato.prompt.scenarios.promptfoo import report_unsupported
from ablato.prompt.scenarios.reading import from_record
from ablato.prompt.settings.picoschema import to_json_schema
from ablato.prompt.settings.tools import prompty_schema
from ablato.text.tables import column_key
from ablato.text.yaml_document import Document, Path, as_mapping
from ablato.wire.requests import reasoning_in

_SAMPLING = ((), ("config",), ("modelParameters",), ("model", "parameters"), ("model", "options"))
_OTHER_SAMPLING = ("top_p", "top_k", "frequency_penalty", "presence_penalty")
_HOSTS = {"azure_openai": "azure", "azure": "azure", "foundry": "azure"}
_TOKEN_LIMITS = ("maxoutputtokens", "maxtokens", "maxcompletiontokens")
RESPONSE_FORMAT = ("model", "parameters", "response_format")
SCHEMA_PATHS: tuple[tuple[str, ...], ...] = (
    ("jsonSchema",),
    ("output", "schema"),
    (*RESPONSE_FORMAT, "json_schema", "schema"),
    ("response_format", "json_schema", "schema"),
    ("outputs",),
)
_FORMATS = (
    ("output", "format"),
    ("responseFormat",),
    ("response_format", "type"),
    ("model", "parameters", "response_format", "type"),
)


def own_model(front: Document) -> str | None:
    """It may hold Prompty's `${env:NAME}`, which only the workspace can fill."""
    first = as_mapping(front.at("model", "configuration"))
    names = (
        front.at("model"),
        front.at("model", "id"),
        *map(first.get, ("azure_deployment", "name")),
    )
    name = next((name for name in names if isinstance(name, str) and name), None)
    host = (
        front.at("model", "provider")
        or first.get("type")
        or "azure" * ("azure_deployment" in first)
    )
    if not name or not host or not isinstance(host, str) or name.startswith(f"{host}/"):
        return name
    return f"{_HOSTS.get(host, host)}/{name}"


def own_sampling(front: Document) -> Sampling:
    """All but the temperature, which is the settings' to choose."""
    given = _sampling_keys(front)
    stop = given.get("stopsequences", given.get("stop")) or ()
    numbers = ((name, given.get(column_key(name))) for name in _OTHER_SAMPLING)
    rule = next((entry for entry, _ in output_rules(replace(front, problems=[]))), {})
    schema = rule.get("json_schema") or (rule and {"type": "object"})
    return Sampling(
        stop=tuple(str(text) for text in (stop if isinstance(stop, list | tuple) else [stop])),
        schema=json.dumps(schema, default=str) if schema else None,
        others=tuple((name, value) for name, value in numbers if isinstance(value, int | float)),
        reasoning=reasoning_in(
            {x: y for path in _SAMPLING for x, y in as_mapping(front.at(*path)).items()}
        ),
        is_strict=any(front.at(*path[:-1], "strict") is True for path in SCHEMA_PATHS),
    )


def report_forced_tools(front: Document) -> None:
    for path in ((*x, key) for x in _SAMPLING for key in ("tool_choice", "toolChoice")):
        if front.at(*path) not in (None, "auto"):
            report_unsupported(
                front, front.span(path), "A forced choice of tool", "Use `ablato record`."
            )


def own_temperature(front: Document) -> float | None:
    temperature = _sampling_keys(front).get("temperature")
    return temperature if isinstance(temperature, int | float) else None


def _sampling_keys(front: Document) -> dict[str, Any]:
    pairs = (pair for path in _SAMPLING for pair in as_mapping(front.at(*path)).items())
    return {column_key(key): _number(value) for key, value in pairs}


def _number(value: object) -> object:
    """YAML keeps `0.70` as it was typed."""
    is_number = isinstance(value, str) and re.fullmatch(r"\d*\.\d+", value)
    return float(str(value)) if is_number else value


def own_token_limit(front: Document) -> int | None:
    given = _sampling_keys(front)
    limits = (given[key] for key in _TOKEN_LIMITS if key in given)
    return next((int(n) for n in limits if type(n) in (int, float) and n >= 1), None)


def output_rules(front: Document) -> Iterator[tuple[RuleEntry, Path]]:
    """The declared form of the reply: its schema if that is in the file, else JSON."""
    path: Path = next((x for x in SCHEMA_PATHS if front.at(*x)), SCHEMA_PATHS[0])
    schema: dict[str, Any] = {}
    if front.at(*path) and front.at("output", "format") in (None, "json"):
        try:
            read = _prompty_outputs if path == ("outputs",) else _schema
            read = _github_schema if path == ("jsonSchema",) else read
            schema = read(front.at(*path))
        except InputError as error:
            report_unsupported(front, front.span(path), "This output schema", str(error))
    if schema.get("type") == "string":
        return  # Such a reply is written bare, which is not JSON.
    if schema.keys() - {"description"}:
        yield {"json_schema": schema}, path
        return
    for path in _FORMATS:
        if front.at(*path) in ("json", "json_object", "json_schema"):
            yield {"json": True}, path
            return


def evaluator_rules(front: Document) -> Iterator[tuple[RuleEntry, Path]]:
    """GitHub's `string` evaluators that are the same for every scenario."""
    for index, evaluator in enumerate(_listed(front, "evaluators")):
        if not as_mapping(as_mapping(evaluator).get("string")):
            span = front.span(("evaluators", index, "name"))
            report_unsupported(front, span, "An evaluator other than `string`")
    for comparison, value, path in _comparisons(front):
        if not github_rules(comparison, value):
            report_unsupported(front, front.span(path), f"This `{comparison}` comparison")
        for entry in github_rules(comparison, filled(value, {})):
            yield entry, path


def github_scenarios(front: Document, variables: Collection[str]) -> list[dict[str, Any] | None]:
    """The rows of `testData`, each with the evaluators that read one of its values."""
    varying = [
        comparison for comparison in _comparisons(front) if filled(comparison[1], {}) is None
    ]
    scenarios: list[dict[str, Any] | None] = []
    for row in map(as_mapping, _listed(front, "testData")):
        rules = [
            rule for name, value, _ in varying for rule in github_rules(name, filled(value, row))
        ]
        inputs = {key: row[key] for key in row if key in variables or key != "expected"}
        entry = {"vars": inputs} if variables else from_record(inputs, variables)
        scenarios.append(entry | {"rules": rules} if row else None)
    return scenarios


def _comparisons(front: Document) -> Iterator[tuple[str, Any, Path]]:
    for index, evaluator in enumerate(_listed(front, "evaluators")):
        for comparison, value in as_mapping(as_mapping(evaluator).get("string")).items():
            yield comparison, value, ("evaluators", index, "string", comparison)


def _listed(front: Document, key: str) -> list[Any]:
    entries = front.at(key)
    return entries if isinstance(entries, list) else []


def _schema(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return to_json_schema(value)


def _prompty_outputs(value: Any) -> dict[str, Any]:
    """Version 2 lists them. Version 1 names them for its readers, and sends none."""
    listed = as_mapping(value).get("properties", value)
    if isinstance(listed, dict) and all("kind" in as_mapping(x) for x in listed.values()):
        listed = [{"name": name, **fields} for name, fields in listed.items()]
    if not isinstance(listed, list):
        return {}
    schema = prompty_schema(listed)
    return schema | {"required": list(schema["properties"]), "additionalProperties": False}


def _github_schema(value: Any) -> dict[str, Any]:
    try:
        wrapper = as_mapping(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, RecursionError):
        raise InputError("Write it as JSON.") from None
    return as_mapping(wrapper.get("schema", wrapper))
