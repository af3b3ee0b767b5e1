"""Finds the strings of a Python file."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ablato.prompt.literals.expressions import Expression, Language, Operand, numbered
from ablato.prompt.literals.python_calls import DEDENTING, Fillings, name_of, template_in, unwrapped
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

    found: dict[tuple[str, ast.expr], Expression] = {}
    grown = {name_of(node.target) for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    fillings, named = Fillings(tree), list(_named_values(tree))
    for name, value in named:
        inner, steps = unwrapped(value)
        terms = _terms(inner)
        is_readable = name not in grown and any(map(_is_string, terms))
        is_readable &= sum(step.fills for step in steps) < 2
        if is_readable and all(_is_string(x) or _is_variable(x) for x in terms):
            operands = tuple(Operand(*span(x), _is_variable(x)) for x in terms)
            if not any(step.fills for step in steps):
                steps += _later_steps(value, fillings)
            found[name, value] = Expression(name, *span(value), operands, steps)
        elif name.isupper() or any(map(_is_string, (value, *ast.iter_child_nodes(value)))):
            found[name, value] = Expression(name, *span(value), ())
    # A template also goes by the name that it is given.
    readable = {value: each for (_, value), each in found.items() if each.operands}
    for name, value in named:
        if (text := template_in(value)) and text in readable and name != "string":
            found.pop((name, value), None)
            found[name, value] = replace(readable[text], name=name)
    return numbered(list(found.values()))


def _named_values(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """A string that has no name of its own takes that of its key, its keyword or its function."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                yield name_of(target), value
            case ast.keyword(str(name), value):
                yield name, value
            case ast.Dict(keys, values):
                yield from zip(map(name_of, keys), values, strict=True)
            case ast.Call(function, arguments) if name_of(function) not in DEDENTING:
                yield from ((name_of(function), argument) for argument in arguments)
            case ast.Tuple(items) | ast.List(items):
                yield from (("string", item) for item in items)
            case ast.Return(ast.expr() as value):
                yield "string", value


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
