"""A data file that no other format claims. It is refused, as its keys are no prose."""

from ablato.prompt.formats.format import Format, QuotedMessages, matches
from ablato.text.spans import Problem
from ablato.text.yaml_document import Document

_SUFFIXES = "yaml yml json jsonc json5 jsonl ndjson ipynb toml csv tsv"
_CURES = {
    "*ablato.yaml": "This file holds Ablato's settings, not a prompt. Name the prompt instead.",
    "promptfooconfig*": (
        "This is promptfoo's configuration, not a prompt. Name a file that its `prompts` lists, "
        "or save an inline one as a .prompt file."
    ),
    "*tools.*": "This file lists tools. Name a prompt whose settings have it under `tools`.",
    "*": (
        "This is a data file in no known prompt format, so its keys would be measured as prose. "
        "Save the prompt's text as a .prompt file, or list `messages` with `role` and `content` "
        "in a .prompt.yml or .json file. If the model gets this whole file, rename it to .txt."
    ),
}


def _refuse(_text: str, name: str) -> QuotedMessages:
    message = next(cure for pattern, cure in _CURES.items() if matches(name, (pattern,)))
    return (), (Problem("unreadable", "error", message, 0, 0),)


FORMAT = Format(
    patterns=(),
    other_patterns=tuple(f"*.{suffix}" for suffix in _SUFFIXES.split()),
    choose_dialect=lambda _body, _keys: "plain",
    read_header=lambda _text: (Document(), 0),
    read_messages=_refuse,
)
