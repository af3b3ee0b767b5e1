"""A declared input that the template never reads does not reach the model.

There is no fix: callers may still pass it.
"""

import re
from collections.abc import Iterator

from ablato.lint.issue import Check, CheckInput, Issue
from ablato.text.spans import Problem

_TAG = re.compile(r"\{[^{}]{1,600}\}")
# A partial, an include or the whole context may read any input.
_READS_ANY = re.compile(r"\{[~#]*\s*>|\{%-?\s*(?:include|extends|import)\b|\bjson (?:this\b|\.)")


def _find(subject: CheckInput) -> Iterator[Issue]:
    prompt = subject.prompt
    if not prompt.settings.declared:
        return
    tags = " ".join(_TAG.findall(prompt.text, prompt.body_start))
    if _READS_ANY.search(tags):
        return
    read = {*prompt.variables, *re.findall(r"\w+", tags), *re.findall(r"[\w-]+", tags)}
    for name, start, end in prompt.settings.declared:
        if name not in read:
            message = f"The input '{name}' is never used. Use it in the template, or remove it."
            yield Issue(Problem(CHECK.code, "warning", message, start, end))


CHECK = Check("unused-variable", _find)
