"""Finds the strings of a TypeScript or JavaScript file."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ablato.prompt.literals.expressions import Expression, Language, Operand, numbered
from ablato.prompt.literals.steps import Step
from ablato.text.lines import BOM

if TYPE_CHECKING:
    from tree_sitter import Node

_UNPARSED = re.compile(r"[^\0-\x7f]|(?<=\\)(?:u(?![0-9a-fA-F]{4}|\{)|x(?![0-9a-fA-F]{2}))")
"""Wide characters would shift the offsets, and the grammar refuses `C:\\users` in a raw string."""
_STRINGS = ("string", "template_string")
_VARIABLES = ("identifier", "member_expression")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_DEDENTING = {"dedent": "script-dedent", "outdent": "outdent", "stripIndent": "stripIndent"}
_TRIMMING = {"trim": "strip", "trimStart": "lstrip", "trimEnd": "rstrip"}
_TEMPLATES = ("fromTemplate", "fromMessages")
_VALUES = """
(variable_declarator name: (_) @name value: (_) @value)
(assignment_expression left: (_) @name right: (_) @value)
(public_field_definition name: (_) @name value: (_) @value)
(pair key: (_) @name value: (_) @value)
(call_expression function: (_) @name arguments: (arguments (_) @value))
(new_expression constructor: (_) @name arguments: (arguments (_) @value))
(array (_) @value)
(return_statement (_) @value)
(export_statement value: (_) @value)
(augmented_assignment_expression left: (_) @name) @grown
"""


@lru_cache(maxsize=4)
def _expressions(source: str) -> list[Expression] | None:
    from tree_sitter import Parser, QueryCursor

    # One byte a character, so that the parser's offsets are ours.
    plain = _UNPARSED.sub("_", source.replace(BOM, " ")).encode()
    for has_markup in (False, True):
        grammar, query = _grammar(has_markup)
        if not (root := Parser(grammar).parse(plain).root_node).has_error:
            break
    else:
        return None
    matches = [captures for _, captures in QueryCursor(query).matches(root)]
    grown = {_name(x["name"][0]) for x in matches if "grown" in x}
    calls = (x for x in matches if "name" in x and _name(x["name"][0]) in _TEMPLATES)
    templates = [_unwrapped(text)[0] for x in calls for text in _texts(x.get("value", []))]
    filled = {_name(node) if node.type in _VARIABLES else node.id for node in templates}
    found = []
    for captures in (x for x in matches if "value" in x):
        name = _name(captures["name"][0]) if "name" in captures else "string"
        value = captures["value"][0]
        is_template = name in filled or _unwrapped(value)[0].id in filled
        if name not in _DEDENTING and (one := _expression(name, value, grown, is_template)):
            found.append(one)
    return numbered(found)


@cache
def _grammar(has_markup: bool) -> tuple[Any, Any]:
    import tree_sitter
    from tree_sitter_typescript import language_tsx, language_typescript

    grammar = tree_sitter.Language(language_tsx() if has_markup else language_typescript())
    return grammar, tree_sitter.Query(grammar, _VALUES)


def _texts(arguments: list["Node"]) -> Iterator["Node"]:
    """The arguments themselves, or what their lists hold."""
    for node in arguments:
        yield from _texts(node.named_children) if node.type == "array" else [node]


def _expression(name: str, value: "Node", grown: set[str], is_template: bool) -> Expression | None:
    inner, calls = _unwrapped(value)
    terms = _terms(inner)
    kinds = {term.type for term in terms}
    if name not in grown and kinds & {*_STRINGS} and kinds <= {*_STRINGS, *_VARIABLES}:
        operands = tuple(Operand(*term.byte_range, term.type in _VARIABLES) for term in terms)
        steps = (*(Step(x) for x in calls if x != "raw"), *[Step("format")] * is_template)
        return Expression(name, *value.byte_range, operands, steps, "raw" in calls)
    if name.isupper() or any(node.type in _STRINGS for node in (value, *value.named_children)):
        return Expression(name, *value.byte_range, ())
    return None


def _name(node: "Node") -> str:
    last = (node.text or b"").decode().strip("'\"").rpartition(".")[2]
    return last if last.isidentifier() else "string"


def _unwrapped(node: "Node") -> tuple["Node", list[str]]:
    """Also the functions around it that change its value, from the inside out."""
    if node.type in _WRAPPERS:
        return _unwrapped(node.named_children[0])
    if node.type == "call_expression":
        function, given = node.named_children[0], node.named_children[-1]
        if _name(function) in _TRIMMING and function.named_children:
            inner, calls = _unwrapped(function.named_children[0])
            return inner, [*calls, _TRIMMING[_name(function)]]
        arguments = given.named_children if given.type == "arguments" else [given]
        if _name(function) in (*_DEDENTING, "raw") and len(arguments) == 1:
            inner, calls = _unwrapped(arguments[0])
            return inner, [*calls, _DEDENTING.get(_name(function), "raw")]
    return node, []


def _terms(node: "Node") -> list["Node"]:
    terms = []
    while node.type == "binary_expression" and any(part.type == "+" for part in node.children):
        terms.append(node.named_children[-1])
        node = node.named_children[0]
    return [node, *reversed(terms)]


SCRIPT = Language(is_python=False, expressions=_expressions)
