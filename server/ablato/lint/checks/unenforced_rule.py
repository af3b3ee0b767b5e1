"""A hard rule for an agent is only words until a permission enforces it."""

import json
from collections.abc import Iterator

from ablato.audit.claude import SETTINGS
from ablato.audit.enforceable import unenforced
from ablato.lint.issue import Check, CheckInput, Issue
from ablato.prompt.passages import files_of
from ablato.text.spans import Problem


def _find(subject: CheckInput) -> Iterator[Issue]:
    claude, files = subject.claude, (text for _, text in files_of(subject.prompt))
    for text, rule in ((x, y) for x in files for y in unenforced(x, claude)) if claude else ():
        entries = ", ".join(json.dumps(entry, ensure_ascii=False) for entry in rule.entries)
        message = (
            f"Nothing enforces this rule. Add {entries} to permissions.{rule.list_name} "
            f"in {SETTINGS}."
        )
        order = rule.directive
        file = subject.prompt.source_of(text.segments[order.position].file)
        yield Issue(Problem(CHECK.code, "hint", message, order.start, order.end, file))


CHECK = Check("unenforced-rule", _find)
