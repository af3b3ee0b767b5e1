"""Removes segments for good: with the headings, numbers and blank lines that they leave behind."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ablato.errors import InputError
from ablato.prompt.attaching import with_attachments
from ablato.prompt.editing import (
    FindEdits,
    Texts,
    attachments_after,
    cuts_for,
    edited_files,
    with_own_space,
)
from ablato.prompt.parsing import parse
from ablato.prompt.passages import segmented
from ablato.prompt.recordings.pruning import files_without
from ablato.prompt.segments.enclosing import moved_marks
from ablato.prompt.segments.keeping import holds_kept
from ablato.prompt.templates.dialects import DIALECTS
from ablato.prompt.templates.template import Part
from ablato.prompt.types import Prompt, Section, Variant
from ablato.text.lines import LINE_BREAK, line_ending, skip_back, starts_line, with_unix_endings
from ablato.text.spans import Span
from ablato.text.splicing import Edit, spliced
from ablato.text.yaml_document import as_mapping

_HEADING = re.compile(r"[^\r\n{]*+(?:(?:\r\n|\n|\r)[ \t]*[=-]{3,}[ \t]*)?(?=[\r\n])")
_ELEMENT = re.compile(r"<[^<>{]*>(.*)</[^<>]*>", re.DOTALL)
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n|\n|\r))*")
_NUMBER = re.compile(r"(\d{1,3})[.)][ \t]")
_REFERENCE = re.compile(
    r"(?:\b(?:step|rule|item|point|instruction|étape|règle|consigne)s?\s*|[#(]|n°\s*)\d"
    r"|\b(?:digits?|numerals?|integers?|ind(?:ex|ices)|ordinal|chiffres?|indices?|numéro(?:té\w*|s)?"
    r"(?! de (?:commande|téléphone))|(?<!order )(?<!phone )number(?:s|ed)?)\b",
    re.IGNORECASE,
)
"""To a number of a list, or to its numbers as such: "answer with the digit"."""
_BARE_NUMBER = re.compile(r"(?<![\w.,:$€£])\d{1,3}\b(?![.,:]\d|\s?[%€]|[ -][^\W\d]{3,}[sx]\b)")
"""One that counts nothing, unlike that of "3 sentences"."""


def without(prompt: Prompt, removed: frozenset[int]) -> Texts:
    """All that stays is as it was, but for the numbers of a list.

    Raises InputError where a quoted value cannot be written so.
    """
    if prompt.traffic:
        return files_without(prompt, removed)
    return edited_files(prompt, Variant(removed), partial(_tidied, prompt))


def shortened(prompt: Prompt, removed: frozenset[int]) -> Prompt:
    """`without`, in memory and ready to be rendered."""
    if prompt.traffic:
        return replace(prompt, traffic=replace(prompt.traffic, cut=removed))
    return applied(prompt.with_safe_text(), Variant(removed), partial(_tidied, prompt))


def applied(prompt: Prompt, variant: Variant, find: FindEdits) -> Prompt:
    """The prompt after an edit, with the settings that it has."""
    own = parse(edited_files(prompt.own, variant, find)[None], prompt.name).own
    attachments = [
        new if new is old else segmented(prompt, new, is_in_file=False)
        for old, new in zip(
            prompt.attachments, attachments_after(prompt, variant, find), strict=True
        )
    ]
    edited = replace(prompt.own, text=own.text, segments=own.segments, sections=own.sections)
    return replace(with_attachments(edited, attachments), rules=prompt.rules)


def pruned(prompt: Prompt, removed: frozenset[int]) -> Texts:
    """`without`, to be written. Raises InputError too if the rest would be read another way."""
    if prompt.traffic:
        return without(prompt, removed)
    own = without(prompt.own, removed)[None]
    require_same_reading(prompt, own)
    if _blank_messages(prompt, own) > _blank_messages(prompt, prompt.text):
        raise InputError("Its message would be empty, which providers refuse. Remove it by hand.")
    return without(prompt, removed)


def _blank_messages(prompt: Prompt, text: str) -> int:
    """In a list in code, which the app sends as it stands."""
    read = prompt.format.read_messages if prompt.dialect == "source" else None
    messages = read(text, prompt.name)[0] if read else ()
    return sum(bool(x.role) and not x.content.strip() for x in messages)


def obstacles(prompt: Prompt, candidates: frozenset[int]) -> dict[int, str]:
    """Why some of them cannot be cut from the file exactly. The rest can, all together."""

    def obstacle(removed: frozenset[int]) -> str | None:
        try:
            pruned(prompt, removed)
        except InputError as error:
            return str(error)
        return None

    found: dict[int, str] = {}
    if obstacle(candidates):
        for position in sorted(candidates):
            if why := obstacle(frozenset(x for x in candidates if x <= position) - found.keys()):
                found[position] = why
    return found


def require_same_reading(prompt: Prompt, edited: str) -> None:
    """The header and the template language are told from the text, so an edit may change them."""
    header, body_start = prompt.format.read_header(edited)
    if body_start != prompt.body_start:
        raise InputError("The file would then start with `---`, which opens front matter.")
    body = edited[body_start:]
    dialect = prompt.format.choose_dialect(body, as_mapping(header.data))
    if dialect != prompt.dialect and _filled(prompt, dialect, body) != _filled(
        prompt, prompt.dialect, body
    ):
        raise InputError("The file's braces would then be read as another template language.")


def _filled(prompt: Prompt, dialect: str, body: str) -> list[Part]:
    fill = DIALECTS[dialect].compile(with_unix_endings(body), prompt.partials)
    return fill(dict.fromkeys(prompt.variables, "x"))


def _tidied(whole: Prompt, prompt: Prompt, variant: Variant) -> list[Edit]:
    """`prompt` is `whole`, or one of its messages."""
    cuts = cuts_for(prompt, variant.removed)
    turns = [
        tag.start
        for tag in DIALECTS[prompt.dialect].scan(prompt.text, prompt.body_start).tags
        if tag.kind == "marker"
    ]
    # Innermost first: a section is empty once all of its own sections are gone.
    for section in reversed(prompt.sections):
        is_kept = holds_kept(section.title, whole.settings.keep)
        if not is_kept and (emptied := _emptied(prompt.text, section, cuts, turns)):
            cuts.append(with_own_space(prompt.text, emptied))
    edits = [_leaving_one_gap(prompt, cut) for cut in _merged(prompt.text, cuts)]
    edits += moved_marks(prompt, variant.removed, {})
    numbers = list(_renumbered(prompt, variant.removed))
    changed = {each for start, end, new in numbers for each in (prompt.text[start:end], new)}
    return edits if may_refer_to(whole, changed) else edits + numbers


def _emptied(text: str, section: Section, cuts: list[Span], turns: list[int]) -> Span | None:
    end = section.end
    if element := _ELEMENT.fullmatch(text, section.start, end):
        body = element.span(1)
    elif (heading := _HEADING.match(text, section.start)) and "<!--" not in heading[0]:
        end = min([end, *(turn for turn in turns if turn > section.start)])
        body = heading.end(), end
    else:
        return None
    inside = [
        (max(start, body[0]) - body[0], stop - body[0], "")
        for start, stop in cuts
        if start < body[1] and stop > body[0]
    ]
    if not inside or spliced(text[slice(*body)], inside).strip():
        return None
    return section.start, section.start + len(text[section.start : end].rstrip())


def _merged(text: str, cuts: list[Span]) -> list[Span]:
    """Cuts of whole lines count as one where only blank lines part them."""
    merged: list[Span] = []
    for start, end in sorted(cuts):
        if merged and start <= _after_blank_lines(text, merged[-1]):
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def _after_blank_lines(text: str, cut: Span) -> int:
    start, end = cut
    blank = _BLANK_LINES.match(text, end)
    is_whole_lines = starts_line(text, start) and text[end - 1] in "\r\n"
    return blank.end() if blank and is_whole_lines else end


def _leaving_one_gap(prompt: Prompt, cut: Span) -> tuple[int, int, str]:
    """Paragraphs that were apart stay so, by one gap. None is left at either end of the text."""
    text, (start, end) = prompt.text, cut
    after = _after_blank_lines(text, cut)
    words_end = max(skip_back(text, start, " \t\r\n"), prompt.body_start)
    if words_end == prompt.body_start:
        return start, after, ""
    breaks = text[words_end:start].splitlines(keepends=True)
    if after == len(text):
        return words_end + len("".join(breaks[:1])), after, ""
    if len(LINE_BREAK.findall(text, words_end, start)) > 1:
        return start, after, ""
    holds_a_gap = any(not line.strip() for line in text[start:end].splitlines()[1:])
    return start, end, line_ending(text) * (holds_a_gap and after == end)


def may_refer_to(prompt: Prompt, numbers: set[str]) -> bool:
    """Whether the prompt or its answers seem to point at items of a list by these numbers."""
    if not numbers:
        return False
    scenarios = prompt.settings.scenarios
    rules = (*prompt.settings.rules, *(rule for scenario in scenarios for rule in scenario.rules))
    answers = (*(x.expected for x in scenarios), *(x.value for x in rules if x.kind == "one_of"))
    texts = (*(x.text for x in prompt.segments), *prompt.partials.values(), *map(str, answers))
    return bool(
        any(map(_REFERENCE.search, (prompt.text[prompt.body_start :], *prompt.partials.values())))
        or numbers.intersection(x for text in texts for x in _BARE_NUMBER.findall(text))
    )


def _renumbered(prompt: Prompt, removed: frozenset[int]) -> Iterator[tuple[int, int, str]]:
    """Closes the gaps in numbered lists."""
    text = prompt.text
    lists: dict[int, tuple[int, int]] = {}  # By indent: the last number, and the items gone.
    for index, segment in enumerate(prompt.segments):
        start = segment.start - segment.layout.bullet_width
        if not (item := _NUMBER.match(text, start, segment.start)):
            continue
        indent, number = start - skip_back(text, start), int(item[1])
        last, gone = lists.get(indent, (0, 0))
        gone *= number == last + 1
        lists[indent] = number, gone + (index in removed)
        if gone and index not in removed:
            yield *item.span(1), str(number - gone)
