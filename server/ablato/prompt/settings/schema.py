"""The JSON Schema of the settings."""

from typing import Any

from ablato.rules import KINDS

Schema = dict[str, Any]

LIST_KINDS = ("contains", "not_contains")
"""Kinds whose value may be a list, which gives one rule a term."""

_TEXT: Schema = {"type": "string", "pattern": r"\S"}


def _mapping(properties: dict[str, Schema], **keywords: object) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **keywords}


def _list(items: Schema, description: str) -> Schema:
    return {"type": "array", "items": items, "description": description}


def _rule_value(name: str) -> Schema:
    value = dict(KINDS[name].value_schema)
    if name in LIST_KINDS:
        value = {"type": ["string", "array"], "items": value}
    return {**value, "description": KINDS[name].summary}


RULE = _mapping({name: _rule_value(name) for name in KINDS}, title="rule kind")

_TURN = _mapping(
    {
        "user": {**_TEXT, "description": "What the user said."},
        "assistant": {**_TEXT, "description": "What the model answered."},
    },
    title="role",
)

SCENARIO = _mapping(
    {
        "name": {**_TEXT, "description": "Shown in results. By default, its start or its place."},
        "user": {**_TEXT, "description": "The user's message."},
        "vars": {"type": "object", "description": "Values for the template's variables."},
        "history": _list(_TURN, "Earlier turns, oldest first."),
        "messages": _list(
            {}, "A conversation in OpenAI's or Anthropic's shape, in place of `user`."
        ),
        "expected": {
            "type": ["string", "object", "array", "number", "boolean"],
            "description": "The right answer: a text, fields of a JSON reply, or a list of these.",
        },
        "rules": _list(RULE, "Rules for this scenario only."),
    },
    title="scenario key",
    type=["string", "object"],
    pattern=r"\S",
)

SCENARIOS = _list(SCENARIO, "Test inputs, or the path of a file or a log of them.")

SCENARIO_FILE = {**SCENARIOS, "items": {**SCENARIO, "type": ["string", "object", "null"]}}
"""An entry may be null there: an empty one, or one that was reported as unsupported."""

_TOOL = _mapping(
    {
        "name": {**_TEXT, "description": "The name that the model calls it by."},
        "description": {**_TEXT, "description": "What the model is told about it."},
        "parameters": {"type": "object", "description": "A JSON Schema or a Picoschema."},
    },
    title="tool key",
    type=["string", "object"],
)

SETTINGS = _mapping(
    {
        "model": {
            **_TEXT,
            "description": "The model, as provider/name. By default, the prompt's own.",
            "examples": [
                "anthropic/claude-haiku-5-5",
                "openai/gpt-5.5",
                "googleai/gemini-flash-latest",
                "ollama/gemma4",
                "local/HuggingFaceTB/SmolLM2-135M-Instruct",
            ],
        },
        "scenarios": {**SCENARIOS, "type": ["array", "string"]},
        "more_scenarios": _list(
            SCENARIO, "Written ones, beside a log or a workbook under `scenarios`."
        ),
        "rules": _list(RULE, "Checks on every reply, beside those extracted from the prompt."),
        "ignore_rules": _list(
            {**RULE, "type": ["string", "object"]},
            "Extracted rules to switch off: a kind, or `kind: value`.",
        ),
        "tools": _list(_TOOL, "Tools to offer the model, or the path of a file. None is ever run.")
        | {"type": ["array", "string"]},
        "columns": {
            "type": "object",
            "additionalProperties": _TEXT,
            "description": "The table's own names for `user`, `expected`, `name` or a variable.",
        },
        "answer": {
            **_TEXT,
            "description": "The part of a reply that `expected` is held against: a pattern, or a "
            "JSON path. By default, all of it.",
            "examples": ["$.label", "<label>(.*?)</label>"],
        },
        "temperature": {
            "type": ["number", "string"],
            "pattern": r"^\d*\.?\d+$",
            "minimum": 0,
            "description": "By default 0, where the model takes it.",
        },
        "reasoning": {
            "enum": ["none", "low", "medium", "high"],
            "description": "How hard the model thinks. By default the prompt's own, else the "
            "provider's.",
        },
        "drafts": {
            "type": "boolean",
            "description": "Whether a run may draft inputs for untested lines. By default, true.",
        },
        "ignore_checks": _list(_TEXT, "The codes of quick checks to silence."),
        "keep": _list(_TEXT, "A segment that holds one of these texts is never faded or pruned."),
        "granularity": {
            "enum": ["sentence", "paragraph", "section"],
            "description": "The size of a segment. By default, sentence.",
        },
        "embeddings": {
            "enum": ["tfidf", "voyage"],
            "description": "How replies are compared in meaning. By default, tfidf.",
        },
        "max_tokens": {
            "type": "integer",
            "minimum": 1,
            "description": "The longest reply. By default, the prompt's config.maxOutputTokens.",
        },
    },
    title="setting",
    description="How Ablato measures this prompt: the model, scenarios and rules.",
)

SETTINGS_FILE = SETTINGS | {
    "properties": SETTINGS["properties"]
    | {
        "prompts": {
            "type": "object",
            "additionalProperties": SETTINGS,
            "description": "Beside source code: settings for single strings, by name.",
        },
        "files": _list(_TEXT, "In ablato.yaml: patterns of further files that are prompts."),
    }
}

FRONT_MATTER: Schema = {"properties": {"ablato": SETTINGS}}
