"""Finds what a Python file does to a string: the calls around it, and those around its name."""

import ast
from collections import defaultdict
from collections.abc import Iterable

from ablato.prompt.literals.steps import ENGINES, Argument, Step

DEDENTING = ("dedent", "cleandoc")
_STRIPPING = ("strip", "lstrip", "rstrip")
_FORMATTING = ("format", "format_map")
_TEMPLATES = ("from_template", "PromptTemplate")
_CHAT_TEMPLATES = ("from_messages", "ChatPromptTemplate")


def name_of(node: ast.AST | None) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Constant(str(name)) if (
            name.isidentifier()
        ):
            return name
    return "string"


def unwrapped(node: ast.expr) -> tuple[ast.expr, tuple[Step, ...]]:
    """What stands inside the calls that can be followed, and those calls from the inside out."""
    match node:
        case ast.Call(ast.Attribute(inner, method), given) if method in _STRIPPING and all(
            isinstance(x, ast.Constant) and isinstance(x.value, str | None) for x in given
        ):
            step = Step(method, _arguments(given))
        case ast.Call(ast.Attribute(inner, method), given, keywords) if method in _FORMATTING:
            step = Step("format", _arguments(given, keywords))
        case ast.BinOp(inner, ast.Mod(), right):
            step = Step(
                "percent", _arguments(right.elts if isinstance(right, ast.Tuple) else [right])
            )
        case ast.Call(function, [inner]) if name_of(function) in DEDENTING:
            step = Step(name_of(function))
        case _:
            return node, ()
    innermost, steps = unwrapped(inner)
    return innermost, (*steps, step)


def _template_in(node: ast.AST) -> ast.expr | None:
    """The text that a call makes a LangChain template of."""
    if isinstance(node, ast.Call) and name_of(node.func) in _TEMPLATES:
        named = (keyword.value for keyword in node.keywords if keyword.arg == "template")
        return next(iter(node.args), None) or next(named, None)
    return None


class Fillings:
    """The steps that fill strings from outside of their own expression."""

    def __init__(self, tree: ast.AST) -> None:
        self._of_node: dict[ast.AST, Step] = {}
        self._functions: list[ast.FunctionDef | ast.AsyncFunctionDef] = []
        self._targets: dict[ast.AST, ast.expr] = {}
        self._read: set[str] = set()
        for node in ast.walk(tree):
            self._note(node)
        self._of_name: defaultdict[str, list[tuple[int, Step]]] = defaultdict(list)
        for node, step in self._of_node.items():
            if isinstance(node, ast.Name | ast.Attribute):
                self._of_name[name_of(node)].append((node.lineno, step))

    def of(self, value: ast.expr) -> Step | None:
        if step := self._of_node.get(unwrapped(value)[0]):
            return step
        if not (target := self._targets.get(value)):
            return None
        uses = self._of_name[name_of(target)]
        for scope in self._functions if uses and isinstance(target, ast.Name) else ():
            if value.lineno in (lines := range(scope.lineno, (scope.end_lineno or 0) + 1)):
                uses = [use for use in uses if use[0] in lines]
        steps = list(dict.fromkeys(step for _, step in uses))
        # Calls that differ leave the arguments unknown.
        return Step(steps[0].name) if len(steps) > 1 else next(iter(steps), None)

    def is_for_other_files(self, value: ast.expr) -> bool:
        """Whether it has a name that this file never reads."""
        return value in self._targets and name_of(self._targets[value]) not in self._read

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._functions.append(node)
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._targets[value] = target
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                self._read.add(name)
            case ast.Call() if name_of(node.func) in (*_TEMPLATES, *_CHAT_TEMPLATES):
                for text in _templates(node):
                    self._of_node[unwrapped(text)[0]] = _template_step(node)
            case ast.Call() | ast.BinOp():
                inner, steps = unwrapped(node)
                if step := next((step for step in steps if step.fills), None):
                    self._of_node[inner] = step


def _templates(call: ast.Call) -> list[ast.expr]:
    if text := _template_in(call):
        return [text]
    lists = (*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "messages"))
    messages = (x for each in lists if isinstance(each, ast.List | ast.Tuple) for x in each.elts)
    return [x.elts[-1] if isinstance(x, ast.Tuple) and x.elts else x for x in messages]


def _template_step(call: ast.Call) -> Step:
    engines = (name_of(x.value) for x in call.keywords if x.arg == "template_format")
    return Step(next((engine for engine in engines if engine in ENGINES), "format"))


def _arguments(given: list[ast.expr], keywords: Iterable[ast.keyword] = ()) -> tuple[Argument, ...]:
    is_spread = any(isinstance(node, ast.Starred) for node in given)
    keyed = [] if is_spread else [(str(place), node) for place, node in enumerate(given)]
    keyed += [(keyword.arg, keyword.value) for keyword in keywords if keyword.arg]
    return tuple(
        Argument(key, key, node.value)
        if isinstance(node, ast.Constant)
        else Argument(key, ast.unparse(node))
        for key, node in keyed
    )
