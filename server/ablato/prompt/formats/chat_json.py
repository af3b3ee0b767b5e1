"""A JSON list of messages, as promptfoo and the providers' own APIs have them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ablato.prompt.formats.format import Format, QuotedMessage, QuotedMessages
from ablato.prompt.formats.github import listed_messages
from ablato.text.yaml_document import Document, read_yaml
from ablato.text.yaml_scalars import locate

_HAS_MESSAGES = re.compile(r'\ufeff?\s*[\[{](?=[\s\S]*?"role"\s*:)[\s\S]*?"content"\s*:')


def _document(text: str) -> Document:
    """JSON is YAML, but for its tabs."""
    return read_yaml(text.replace("\t", " "))


@lru_cache(maxsize=8)
def _read_messages(text: str, _name: str) -> QuotedMessages:
    document = _document(text)
    if document.problems:
        return (), ()  # The settings reader reports them.
    path = () if isinstance(document.data, list) else ("messages",)
    messages = (*_system(document, text), *listed_messages(document, text, path))
    return messages, tuple(document.problems)


def _system(document: Document, text: str) -> Iterator[QuotedMessage]:
    """Anthropic's requests hold it beside their messages."""
    system, span = document.at("system"), document.span(("system",))
    if isinstance(system, str):
        yield QuotedMessage("system", system, locate(text, span, system))
    elif system is not None:
        document.report(span, "Write `system` as one string.", "template")


FORMAT = Format(
    patterns=(),
    other_patterns=("*.json",),
    fits=_HAS_MESSAGES.match,
    choose_dialect=lambda _body, _keys: "github",
    read_header=lambda text: (_document(text), 0),
    read_messages=_read_messages,
)
