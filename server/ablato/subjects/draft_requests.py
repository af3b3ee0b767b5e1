"""What the model is asked when it drafts scenarios.

It sees only text that a run would send too: no front matter, no comment, and here no pasted key.
"""

import json
from collections.abc import Sequence

from ablato.chat import Message
from ablato.prompt import Prompt, Scenario, Segment
from ablato.prompt.literals.pieces import with_braces
from ablato.prompt.passages import passages, template_of, wording
from ablato.prompt.rendering import takes_message
from ablato.prompt.types import part_of
from ablato.text.lines import with_unix_endings
from ablato.text.secrets import masked

_CONTEXT = 1500
"""Characters from the prompt's start, and from around the segment."""
_LONGEST_EXAMPLE = 300
_MOST_EXAMPLES = 5


class DraftRequests:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt
        tags = template_of(prompt).scan(prompt.text, prompt.body_start).tags
        self._comments = [tag for tag in tags if tag.kind == "comment"]
        self._body = masked(self._sent_text())
        self._form = _form(prompt)

    def typical(self, count: int) -> Message:
        task = f"Write {count} different, realistic inputs that users would send to this assistant."
        return self._message("", task)

    def reaching(self, segments: Sequence[Segment], count: int) -> Message:
        """A ban asks for an input on its topic, never for one that would get round it."""
        lines = [masked(self._instruction(x))[:_CONTEXT] for x in segments]
        named = "\n".join(f"One of the instructions is: {line}" for line in lines)
        task = (
            f"{named}\n\nFor each of these in turn, write {count} realistic, harmless "
            f"input{'s' * (count > 1)} from a user to which it applies. Meet any condition that "
            "it depends on, and do not quote it."
        )
        return self._message(lines[0], task)

    def _instruction(self, segment: Segment) -> str:
        if not segment.slot:
            return self._without_comments(segment.start, segment.end)
        text = wording(self._prompt, self._prompt.segments.index(segment))
        is_of_tool = part_of(segment.slot) == "tool"
        return f"{text} (It describes the tool {segment.slot[1]}.)" if is_of_tool else text

    def _message(self, line: str, task: str) -> Message:
        # A draft's name may end up in a record, so it must not echo a customer.
        known = [x for x in self._prompt.settings.scenarios[-_MOST_EXAMPLES:] if not x.logged]
        examples = "\n".join(masked(self._shown(scenario))[:_LONGEST_EXAMPLE] for scenario in known)
        parts = (
            "You write test inputs for an AI assistant. These are its instructions, not yours:",
            f"<instructions>\n{self._excerpt(line)}\n</instructions>",
            examples and f"These inputs exist already:\n{examples}",
            f"{task} Use the language of the instructions. {self._form}",
        )
        return Message("user", "\n\n".join(filter(None, parts)))

    def _sent_text(self) -> str:
        prompt = self._prompt
        texts = [passage.scalar.text for passage in passages(prompt)]
        if not prompt.format.read_messages:
            texts = [self._without_comments(prompt.body_start, len(prompt.text))]
        texts += (x.text for passage in prompt.attachments for x in passage.segments)
        return with_braces(with_unix_endings("\n\n".join(texts)))

    def _without_comments(self, start: int, end: int) -> str:
        text, pieces = self._prompt.safe_text, []
        for comment in self._comments:
            if start <= comment.start < end:
                pieces.append(text[start : comment.start])
                start = comment.end
        return with_unix_endings("".join(pieces) + text[start:end]).strip()

    def _excerpt(self, line: str) -> str:
        start = max(self._body.find(line[:40]) - _CONTEXT // 2, _CONTEXT)
        gap = "\n[…]\n" * (start > _CONTEXT)
        return self._body[:_CONTEXT] + gap + self._body[start : start + _CONTEXT]

    def _shown(self, scenario: Scenario) -> str:
        values = {name: x for name, x in scenario.vars.items() if name in self._prompt.variables}
        if not self._prompt.variables:
            return f"- {scenario.user or scenario.name}"
        message = {} if scenario.user is None else {"user": scenario.user}
        return json.dumps({**message, "vars": values}, ensure_ascii=False)


def _form(prompt: Prompt) -> str:
    if not prompt.variables:
        return "Reply with a numbered list of the user's messages, and nothing else."
    message = {"user": "..."} if takes_message(prompt) else {}
    shape = json.dumps({**message, "vars": dict.fromkeys(prompt.variables, "...")})
    is_in_doubt = bool(message) and not prompt.settings.scenarios
    return (
        "The instructions are a template. Reply with one JSON object a line, and nothing else, "
        f'like {shape}, where "vars" holds text, booleans, lists or objects, as the template needs.'
        + ' "user" is the message that the user sends.' * bool(message)
        + " Leave it out if a variable holds the user's input." * is_in_doubt
    )
