"""Finds the strings of a Python file."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from ablato.chat import Role
from ablato.prompt.literals.expressions import (
    ROLES,
    Expression,
    Language,
    Operand,
    numbered,
    role_of_class,
)
from ablato.prompt.literals.python_calls import Fillings, name_of, unwrapped
from ablato.prompt.literals.steps import Step, is_format_string
from ablato.text.lines import BOM, LINE_BREAK
from ablato.text.spans import Span

_ESCAPED_BRACE = re.compile(r"\{\{(?!\s*[\w.]+\s*\}\})")


@lru_cache(maxsize=4)
def _expressions(source: str) -> list[Expression] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.removeprefix(BOM))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    starts = [int(source.startswith(BOM)), *(x.end() for x in LINE_BREAK.finditer(source))]

    def offset(line: int | None, column: int | None) -> int:
        start = starts[(line or 1) - 1]  # Columns count bytes.
        return start + len(source[start : start + (column or 0)].encode()[:column].decode())

    def span(node: ast.expr) -> Span:
        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    try:
        return numbered(list(_Strings(tree, span).within(tree, (), None)))
    except RecursionError:
        return None


class _Strings:
    def __init__(self, tree: ast.AST, span: Callable[[ast.expr], Span]) -> None:
        self._span, self._fillings = span, Fillings(tree)
        nodes = list(ast.walk(tree))
        self._grown = {name_of(x.target) for x in nodes if isinstance(x, ast.AugAssign)}
        self._bindings = Counter(
            x.arg if isinstance(x, ast.arg) else name_of(x)
            for x in nodes
            if isinstance(x, ast.arg) or isinstance(getattr(x, "ctx", None), ast.Store)
        )

    def within(
        self, node: ast.AST, owners: tuple[str, ...], own: str | None
    ) -> Iterator[Expression]:
        """`owners` are the names around it, and `own` is its variable if it has one."""
        if isinstance(node, ast.expr):
            name = ".".join(owners) or "string"
            if found := self._list(name, node) or self._string(name, node):
                yield replace(found, is_constant=self._bindings[own or ""] == 1)
            if found and found.is_readable:
                return
        for name, child in _children(node):
            is_variable = isinstance(node, ast.Assign | ast.AnnAssign)
            yield from self.within(
                child,
                (*owners, name) if name and name != "string" else owners,
                name if is_variable else None,
            )

    def _string(self, name: str, value: ast.expr) -> Expression | None:
        inner, steps = unwrapped(value)
        terms, last = _terms(inner), name.rpartition(".")[2]
        is_readable = last not in self._grown and any(map(_is_string, terms))
        is_readable &= sum(step.fills for step in steps) < 2
        if is_readable and all(_is_string(x) or _is_variable(x) for x in terms):
            operands = tuple(Operand(*self._span(x), _is_variable(x)) for x in terms)
            if not any(step.fills for step in steps):
                steps += _later_steps(value, self._fillings)
            return Expression(name, *self._span(value), operands, steps)
        if len(terms) > 1 and not steps and all(map(_is_variable, terms)) and last.isupper():
            operands = tuple(Operand(*self._span(x), True) for x in terms)
            return Expression(name, *self._span(value), operands)
        is_assembled = isinstance(inner, ast.BinOp | ast.IfExp) or any(map(_is_string, terms))
        is_joined = isinstance(inner, ast.Call) and name_of(inner.func) in ("join", "replace")
        return Expression(name, *self._span(value), ()) if is_assembled or is_joined else None

    def _list(self, name: str, node: ast.expr) -> Expression | None:
        """A list of messages, if that is what it is."""
        items = list(map(_message, node.elts)) if isinstance(node, ast.List | ast.Tuple) else []
        if not any(item and item[0] for item in items) or None in items:
            return None
        messages = []
        for role, text in filter(None, items):
            found = self._string(name, text) if text else None
            if text and not (found and found.operands):
                found = Expression(name, *self._span(text), (Operand(*self._span(text), True),))
            messages.append((role, found))
        return Expression(name, *self._span(node), (), messages=tuple(messages))


def _children(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Those that may hold a string, each with the name that it adds, if any."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield from ((node.name, statement) for statement in node.body)
        case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
            yield name_of(target), value
        case ast.keyword(name, value):
            yield name or "", value
        case ast.Call(function, arguments, keywords):
            yield from ((name_of(function), argument) for argument in arguments)
            yield from (("", child) for child in (function, *keywords))
        case ast.Dict(keys, values):
            yield from zip(map(name_of, keys), values, strict=True)
        case ast.Expr(ast.Constant()) | ast.BinOp() | ast.IfExp() | ast.Compare() | ast.Subscript():
            return  # A docstring, or pieces that are no prompt by themselves.
        case _:
            yield from (("", child) for child in ast.iter_child_nodes(node))


def _message(item: ast.expr) -> tuple[Role | None, ast.expr | None] | None:
    """The role and text of one message of a list. Both are None where earlier turns go."""
    match item:
        case ast.Tuple([ast.Constant("placeholder"), _]) | ast.Starred():
            return None, None
        case ast.Tuple([ast.Constant(str(role)), text]) if role in ROLES:
            return ROLES[role], text
        case ast.Dict(keys, values):
            fields = dict(zip(map(name_of, keys), values, strict=True))
            role_name = name_of(fields.get("role"))
            if role_name in ROLES and fields.keys() == {"role", "content"}:
                return ROLES[role_name], fields["content"]
        case ast.Call(function) if name_of(function) == "MessagesPlaceholder":
            return None, None
        case ast.Call(function, [text]) | ast.Call(function, [], [ast.keyword("content", text)]):
            if known := role_of_class(name_of(function)):
                return known, text
    return None


def _later_steps(value: ast.expr, fillings: Fillings) -> tuple[Step, ...]:
    """What fills a string that its own expression does not."""
    if step := fillings.of(value):
        return (step,)
    match unwrapped(value)[0]:
        case ast.Constant(str(text)) if fillings.is_for_other_files(value):
            # Only `format` explains fields beside doubled braces.
            if _ESCAPED_BRACE.search(text) and is_format_string(text):
                return (Step("format"),)
    return ()


def _terms(node: ast.expr) -> list[ast.expr]:
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)]


def _is_string(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_text or isinstance(node, ast.JoinedStr)


def _is_variable(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute)


PYTHON = Language(is_python=True, expressions=_expressions)
