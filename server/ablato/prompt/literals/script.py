"""Finds the strings of a TypeScript or JavaScript file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ablato.chat import Role
from ablato.prompt.literals.expressions import (
    ROLES,
    Expression,
    Language,
    Operand,
    numbered,
    role_of_class,
)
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
_NAMED_BY = {
    **dict.fromkeys(("variable_declarator", "public_field_definition"), "name"),
    **dict.fromkeys(("function_declaration", "method_definition", "class_declaration"), "name"),
    **{"assignment_expression": "left", "pair": "key"},
}
_VALUES = """
(variable_declarator name: (_) @name value: (_) @value) @variable
(assignment_expression left: (_) @name right: (_) @value) @variable
(public_field_definition name: (_) @name value: (_) @value) @variable
(required_parameter pattern: (identifier) @parameter)
(optional_parameter pattern: (identifier) @parameter)
(arrow_function body: (_) @value)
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
    bindings = Counter(_name(x["name"][0]) for x in matches if "variable" in x)
    parameters = {_name(x["parameter"][0]) for x in matches if "parameter" in x}

    def string(name: str, value: "Node") -> Expression | None:
        is_template = name.rpartition(".")[2] in filled or _unwrapped(value)[0].id in filled
        return _expression(name, value, grown, is_template)

    found: list[Expression] = []
    read_up_to = 0
    values = (x for x in matches if "value" in x)
    for captures in sorted(
        values, key=lambda x: (x["value"][0].start_byte, -x["value"][0].end_byte)
    ):
        value, own = captures["value"][0], _name(captures["name"][0]) if "name" in captures else ""
        is_argument = value.parent is not None and value.parent.type == "arguments"
        name = ".".join([*_owners(value), *[own] * is_argument]) or "string"
        if value.start_byte < read_up_to or own in _DEDENTING:
            continue
        if one := _list(name, value, string) or string(name, value):
            is_constant = "variable" in captures and bindings[own] == 1 and own not in parameters
            found.append(replace(one, is_constant=is_constant))
            read_up_to = one.end if one.is_readable else 0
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


def _owners(node: "Node") -> list[str]:
    """The names of what stands around it, from the outside in."""
    names = []
    while parent := node.parent:
        if (field := _NAMED_BY.get(parent.type)) and (name := parent.child_by_field_name(field)):
            names.append(_name(name))
        node = parent
    return names[::-1]


def _list(
    name: str, node: "Node", string: Callable[[str, "Node"], Expression | None]
) -> Expression | None:
    """A list of messages, if that is what it is."""
    members = (
        [x for x in node.named_children if x.type != "comment"] if node.type == "array" else []
    )
    items = list(map(_message, members))
    if not any(item and item[0] for item in items) or None in items:
        return None
    messages = []
    for role, text in filter(None, items):
        found = text and string(name, text)
        if text and not (found and found.operands):
            found = Expression(name, *text.byte_range, (Operand(*text.byte_range, True),))
        messages.append((role, found))
    return Expression(name, *node.byte_range, (), messages=tuple(messages))


def _message(item: "Node") -> tuple[Role | None, "Node | None"] | None:
    """The role and text of one message of a list. Both are None where earlier turns go."""
    parts = [x for x in item.named_children if x.type != "comment"]
    first = _name(parts[0]) if parts else ""
    if item.type == "spread_element" or first in ("placeholder", "MessagesPlaceholder"):
        return None, None
    if item.type == "array" and len(parts) == 2 and first in ROLES:
        return ROLES[first], parts[1]
    if item.type == "new_expression" and (role := role_of_class(first)):
        return (role, parts[-1].named_children[0]) if parts[-1].named_children else None
    # A shorthand, as in `{ role: "user", content }`, is its own key and value.
    fields = {_name((x.named_children or [x])[0]): (x.named_children or [x])[-1] for x in parts}
    if item.type == "object" and fields.keys() == {"role", "content"}:
        role = ROLES.get(_name(fields["role"]))
        return (role, fields["content"]) if role else None
    return None


def _expression(name: str, value: "Node", grown: set[str], is_template: bool) -> Expression | None:
    inner, calls = _unwrapped(value)
    terms = _terms(inner)
    kinds = {term.type for term in terms}
    last = name.rpartition(".")[2]
    is_text = kinds & {*_STRINGS} or (len(terms) > 1 and last.isupper())
    if last not in grown and is_text and kinds <= {*_STRINGS, *_VARIABLES}:
        operands = tuple(Operand(*term.byte_range, term.type in _VARIABLES) for term in terms)
        steps = (*(Step(x) for x in calls if x != "raw"), *[Step("format")] * is_template)
        return Expression(name, *value.byte_range, operands, steps, "raw" in calls)
    is_assembled = inner.type in ("binary_expression", "ternary_expression") or kinds & {*_STRINGS}
    if is_assembled or (
        inner.type == "call_expression" and _name(inner.children[0]) in ("join", "replace")
    ):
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
