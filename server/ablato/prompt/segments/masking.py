"""A same-length copy of a prompt in which all that must not be split is blotted out.

Offsets found in the copy hold for the text, and nothing later needs to know about dialects.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ablato.prompt.templates.template import Tag
from ablato.prompt.types import Section
from ablato.text.lines import LineIndex
from ablato.text.spans import Span

BARRIER = "\x00"
"""Belongs to no segment, and ends the one before it."""
WHOLE = "\x01"
"""A fence, table, JSON value or example: one segment, with no rules."""
WORD = "X"
"""Reads as a word of its sentence."""

BULLET = r"(?:[-*+•–—>]|\d{1,3}(?:\.\d{1,2})*[.)]|[a-z]\))[ \t]++(?:\[[ xX]\][ \t]++)?"
SENTENCE_END = re.compile(r"[.!?…。！？][\s\"'”’»)*_~]*\Z")

_FENCE = re.compile(rf"^[ \t\x00]*+(?:{BULLET})?(`{{3,}}+(?![^\n]*`)|~{{3,}}+)([^\n]*)", re.M)
_TILDE_RULER = re.compile("~{5,}.*")
HTML_COMMENT = re.compile(r"<(?<!`<)!--(?:(?!<!--).)*?-->", re.DOTALL)
_XML_TAG = re.compile(r"<(/?)([^\W\d][\w.:-]*+)(?:[ \t][^<>\n]*+)?>")
_EXAMPLE_TAG = re.compile(r"(?:\w+[_-])?ex[ae]mple[_-]?\d*", re.IGNORECASE)
_TABLE = re.compile(
    r"^(?=[^\n]*\|)[^\n]*+\n(?=[^\n]*\|)[ \t|:]*+-[ \t|:-]*+$(?:\n(?=[^\n]*\|)[^\n]*+)*"
    r"|^[ \t]*+\|[^\n]*+(?:\n[ \t]*+\|[^\n]*+)+",
    re.MULTILINE,
)
_JSON_TOKEN = re.compile(r'"(?<!\\")(?:[^"\\\n]|\\.)*+"|[{}\[\]]')
_JSON_OPENING = re.compile(r'[{\[][ \t]*+["{\n]')
_CONTEXT = 200


def mask(text: str, body_start: int, tags: Sequence[Tag]) -> tuple[str, list[Section]]:
    """The masked copy, and the XML elements that group its lines."""
    masked = mask_tags(text, body_start, tags)
    closed, unclosed = fences(masked)
    # Where an unclosed fence was meant to end is unknown, so it holds only its own line.
    openings = (trimmed(masked, line.start(1), line.end()) for line in unclosed)
    masked = _fill(masked, (*closed, *openings), WHOLE)
    masked = _fill(masked, (match.span() for match in HTML_COMMENT.finditer(masked)), BARRIER)
    masked, elements = _mask_elements(masked)
    masked = _fill(masked, _json_values(masked), WHOLE)
    tables = (trimmed(masked, *match.span()) for match in _TABLE.finditer(masked))
    return _fill(masked, tables if "|" in masked else (), WHOLE), elements


def trimmed(masked: str, start: int, end: int) -> Span:
    while start < end and (masked[start].isspace() or masked[start] == BARRIER):
        start += 1
    while end > start and (masked[end - 1].isspace() or masked[end - 1] == BARRIER):
        end -= 1
    return start, end


def _fill(masked: str, spans: Iterable[Span], char: str) -> str:
    parts, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        if end > start:
            parts += [masked[position:start], char * (end - start)]
            position = end
    return "".join(parts) + masked[position:]


def mask_tags(text: str, body_start: int, tags: Sequence[Tag]) -> str:
    """The first step of `mask`: line endings, the header and the template's tags."""
    masked = text.replace(BARRIER, "?").replace(WHOLE, "?")
    masked = masked.replace("\r\n", " \n").replace("\r", "\n")
    masked = "\n" * body_start + masked[body_start:]
    masked = _fill(masked, ((tag.start, tag.end) for tag in tags if tag.kind == "value"), WORD)
    structure = [tag for tag in tags if tag.kind not in ("value", "literal")]
    masked = _fill(masked, ((tag.start, tag.end) for tag in structure), BARRIER)
    return _fill(masked, _inside_sentences(masked, structure), WORD.lower())


def _inside_sentences(masked: str, tags: Sequence[Tag]) -> Iterator[Span]:
    """Blocks and comments that begin and end on one line, in the middle of a sentence or item."""
    opened: list[int] = []
    last_marker, lines = -1, LineIndex(masked if tags else "")
    for tag in tags:
        if tag.kind == "marker":
            last_marker = tag.start
        elif tag.kind == "open":
            opened.append(tag.start)
        elif tag.kind == "close" and opened:
            start = opened.pop()
            on_one_line = lines.line(start) == lines.line(tag.end)
            if start > last_marker and on_one_line and _block_is_inline(masked, start, tag.end):
                yield start, tag.end
        elif tag.kind == "comment":
            before, after = _neighbours(masked, tag.start, tag.end)
            if before and after and not SENTENCE_END.search(before):
                yield tag.start, tag.end


def _block_is_inline(masked: str, start: int, end: int) -> bool:
    before, after = _neighbours(masked, start, end)
    ending = masked[max(start, end - _CONTEXT) : end].replace(BARRIER, "")
    if before and (not SENTENCE_END.search(before) or re.fullmatch(BULLET, before + " ")):
        return True
    return bool(after) and not SENTENCE_END.search(ending)


def _neighbours(masked: str, start: int, end: int) -> tuple[str, str]:
    """The text on the same line before and after a span."""
    before = masked[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = masked[end : end + _CONTEXT].partition("\n")[0]
    return before.replace(BARRIER, "").strip(), after.replace(BARRIER, "").strip()


def fences(masked: str) -> tuple[list[Span], list[re.Match[str]]]:
    """The closed ones, and the opening lines of the rest.

    Unlike in Markdown, a line that names a language opens a fence even inside another. Otherwise
    one that was left open would take the end of the next, and all the prose between them."""
    closed, opened = list[Span](), list[re.Match[str]]()
    for line in _FENCE.finditer(masked) if "```" in masked or "~~~" in masked else ():
        if opened and not line[1].startswith(opened[-1][1]):
            continue
        if opened and not line[2].strip(" \t" + BARRIER):
            closed.append((opened.pop().start(1), line.end(1)))
        else:
            opened.append(line)
    return closed, [line for line in opened if not _TILDE_RULER.fullmatch(line[0].strip())]


def _mask_elements(masked: str) -> tuple[str, list[Section]]:
    """Tags count at the edge of a line. Elsewhere a sentence is only naming them."""
    opened: dict[str, list[re.Match[str]]] = {}
    elements, barriers, examples = [], [], []
    for tag in _XML_TAG.finditer(masked):
        before, after = _neighbours(masked, *tag.span())
        before, after = _XML_TAG.sub("", before).strip(), _XML_TAG.sub("", after).strip()
        if not before and not after:
            barriers.append(tag.span())
        if not tag[1] and not before:
            opened.setdefault(tag[2], []).append(tag)
        elif tag[1] and not (before and after) and opened.get(tag[2]):
            opening = opened[tag[2]].pop()
            if _EXAMPLE_TAG.fullmatch(tag[2]):
                examples.append((opening.start(), tag.end()))
            else:
                barriers += [opening.span(), tag.span()]
                elements.append(Section(tag[2], 0, opening.start(), tag.end()))
    masked = _fill(_fill(masked, barriers, BARRIER), examples, WHOLE)
    return masked, [element for element in elements if masked[element.start] != WHOLE]


def _json_values(masked: str) -> Iterator[Span]:
    opened: list[int] = []
    if not _JSON_OPENING.search(masked):
        return
    lines = LineIndex(masked)
    for token in _JSON_TOKEN.finditer(masked):
        if token[0] in ("{", "["):
            opened.append(token.start())
        elif token[0] in ("}", "]") and opened:
            start = opened.pop()
            if _JSON_OPENING.match(masked, start) and lines.line(start) < lines.line(token.end()):
                yield start, token.end()
