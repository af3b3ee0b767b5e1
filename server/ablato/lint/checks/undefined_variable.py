"""A variable that nothing gives or declares is left blank, and is often a slip of the pen."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial

from ablato.lint.issue import Check, CheckInput, Fix, Issue
from ablato.prompt import Prompt
from ablato.text.spans import Problem, Span

_TAG = re.compile(r"\{[^{}]{1,600}\}")
_QUOTED_OR_NAME = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.@-])(\w[\w-]*)""")
_LEAST_LIKENESS = 0.75
_LIKENESS_OF_A_SLIP = 0.87


def _missing(subject: CheckInput) -> Iterator[Issue]:
    """One that only some scenarios lack is reported on those, as they are read."""
    prompt = subject.prompt
    given = _given(prompt)
    missing = [x for x in prompt.required if x not in given] if prompt.settings.scenarios else []
    uses = _uses(prompt, set(missing)) if missing else {}
    others = {name for name, _, _ in prompt.settings.declared}
    for name in missing:
        fault = f"No scenario has a value for {name}, so it is left blank."
        cure = "Add it to `vars`, or give it a default."
        yield _issue(MISSING, prompt, name, uses.get(name, []), given | others, fault, cure)


def _undeclared(subject: CheckInput) -> Iterator[Issue]:
    prompt, settings = subject.prompt, subject.prompt.settings
    declared = {name for name, _, _ in settings.declared}
    # In a template that is misread, keywords pass for variables.
    if any(problem.code == "template" for problem in prompt.problems):
        return
    if not declared:
        yield from _slips(prompt)
        return
    missing = prompt.required if settings.scenarios else ()
    known = {*declared, *_given(prompt), *settings.defaults, *missing}
    for name, spans in _uses(prompt, set(prompt.variables) - known).items():
        fault = f"'{name}' is not among the declared inputs."
        yield _issue(
            CHECK, prompt, name, spans, declared, fault, "Declare it, or correct the name."
        )


def _slips(prompt: Prompt) -> Iterator[Issue]:
    """With nothing declared, a name that stands once beside a near twin which stands more often."""
    uses = _uses(prompt, set(prompt.variables)) if len(prompt.variables) > 1 else {}
    usual = {name for name, spans in uses.items() if len(spans) > 1}
    reported = {*_given(prompt), *(prompt.required if prompt.settings.scenarios else ())}
    for name in sorted(uses.keys() - usual - reported):
        # `item` and `items`, or `step1` and `step2`, are meant.
        others = [x for x in usual if x.rstrip("s_0123456789") != name.rstrip("s_0123456789")]
        if get_close_matches(name, others, 1, _LIKENESS_OF_A_SLIP):
            yield _issue(
                CHECK, prompt, name, uses[name], set(others), f"'{name}' is used only once.", ""
            )


def _given(prompt: Prompt) -> set[str]:
    return {name for scenario in prompt.settings.scenarios for name in scenario.vars}


def _issue(
    check: Check,
    prompt: Prompt,
    name: str,
    spans: list[Span],
    known: set[str],
    fault: str,
    cure: str,
) -> Issue:
    by_case = {x.casefold(): x for x in sorted(known) if x != name}
    fix = None
    for close in get_close_matches(name.casefold(), by_case, n=1, cutoff=_LEAST_LIKENESS):
        meant = by_case[close]
        cure = f"Did you mean '{meant}'?"
        fix = Fix(f"Change to '{meant}'", partial(_renamed, prompt.text, spans, meant))
    span = spans[0] if spans else (0, 0)  # Its tag may be in a partial.
    return Issue(
        Problem(check.code, "warning", f"{fault} {cure}", *span), fix=fix if spans else None
    )


def _uses(prompt: Prompt, names: set[str]) -> dict[str, list[Span]]:
    uses: dict[str, list[Span]] = {}
    for tag in _TAG.finditer(prompt.text, prompt.body_start):
        for word in _QUOTED_OR_NAME.finditer(prompt.text, *tag.span()):
            if word[1] in names:
                uses.setdefault(word[1], []).append(word.span())
    return uses


def _renamed(text: str, spans: list[Span], name: str) -> str:
    for start, end in reversed(spans):
        text = text[:start] + name + text[end:]
    return text


CHECK = Check("undefined-variable", _undeclared)
MISSING = Check("missing-variable", _missing)
