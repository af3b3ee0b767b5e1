"""Finds a code fence or a comment that was left open, which changes how later lines are read."""

import re
from collections.abc import Iterator, Sequence

from ablato.prompt.segments.masking import BARRIER, HTML_COMMENT, fences, mask_tags
from ablato.prompt.templates.template import Tag
from ablato.text.spans import Problem, Span

OPENINGS = re.compile(r"```|~~~|<!--|\{\{~?!|\{#")
"""A text with none of these has nothing to find."""
_HOLDS_A_TAG = re.compile(r"(\{\{~?!)(?!--)[^\r\n]*+[\s\S]+?\{\{|(\{#)[^\r\n]*+[\s\S]+?\{#")
_ARROW = re.compile(r"(?<=\S )--> +\w")


def left_open(text: str, body_start: int, tags: Sequence[Tag]) -> Iterator[Problem]:
    masked = mask_tags(text, body_start, tags)
    closed, openings = fences(masked)
    if openings and not _starts_reply(openings[0], bool(closed)):
        message = (
            "This code fence is never closed, so the lines after it are read as prose. "
            f"End it{', or an earlier one that was left open,' if closed else ''} "
            f"with {openings[0][1]} on a line of its own."
        )
        yield Problem("unclosed", "warning", message, *openings[0].span(1))
    for start, end in _overrunning_comments(text, masked, tags):
        if not any(first <= start < last for first, last in closed):
            message = (
                "This comment seems to lack its end: it runs on to that of a later tag or arrow, "
                "and the lines between are not measured. Close it where it should end."
            )
            yield Problem("unclosed", "warning", message, start, end)


def _starts_reply(fence: re.Match[str], has_others: bool) -> bool:
    """A prompt may end by opening a fence. After others, a bare one was likelier meant to close."""
    is_last = not fence.string[fence.end() :].replace(BARRIER, "").strip()
    return is_last and (not has_others or bool(fence[2].replace(BARRIER, "").strip()))


def _overrunning_comments(text: str, masked: str, tags: Sequence[Tag]) -> Iterator[Span]:
    """The opening marks of those that end, lines later, at what was not written to end them."""
    for tag in tags:
        if tag.kind == "comment" and (found := _HOLDS_A_TAG.match(text, tag.start, tag.end)):
            yield found.span(1 if found[1] else 2)
    for comment in HTML_COMMENT.finditer(masked):
        if "\n" in comment[0] and _ARROW.match(masked, comment.end() - len("-->")):
            yield comment.start(), comment.start() + len("<!--")
