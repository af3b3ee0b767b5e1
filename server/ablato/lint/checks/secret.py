"""A credential in a prompt goes to the provider with every call, and a reply can repeat it.

Only formats that announce themselves count. There is no fix: the key must be revoked.
"""

from collections.abc import Iterator

from ablato.lint.issue import Check, CheckInput, Issue
from ablato.text.secrets import secrets_in
from ablato.text.spans import Problem


def _find(subject: CheckInput) -> Iterator[Issue]:
    prompt = subject.prompt
    for file in (None, *prompt.sources):
        for kind, span in secrets_in(prompt.text_of(file)):
            message = f"This looks like {kind}. Remove it and revoke it."
            yield Issue(Problem(CHECK.code, "error", message, *span, prompt.source_of(file)))


CHECK = Check("secret", _find)
