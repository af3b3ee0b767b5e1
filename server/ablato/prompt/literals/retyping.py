"""Types an edited string out again: what stays as it was, and new text like its neighbours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from ablato.prompt.literals.pieces import CLOSE, OPEN, POSITIONAL, QuotedPiece, Unit
from ablato.text.lines import line_ending
from ablato.text.splicing import Edit, origins

_PLAIN_GAP = re.compile(r"[\s+\\]*")
_UNIT = re.compile(f"{OPEN}[^{CLOSE}]*{CLOSE}|.", re.DOTALL)
_WORD = re.compile(rf"{OPEN}[^{CLOSE}]*{CLOSE}|\w+|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Typing:
    """How a string stands in its file."""

    source: str
    units: tuple[Unit, ...]
    pieces: tuple[QuotedPiece, ...]
    is_python: bool

    def retyped(self, edits: Sequence[Edit]) -> str:
        """From its first piece to its last. The caller must check that this reads back."""
        held: list[list[Unit]] = [[] for _ in self.pieces]
        for unit in self._edited(edits):
            held[unit.piece].append(unit)
        had_text = {unit.piece for unit in self.units}
        ends = [self.pieces[0].start, *(piece.end for piece in self.pieces)]
        gaps = [self.source[end : x.start] for end, x in zip(ends, self.pieces, strict=False)]
        parts, joint = list[str](), ""
        for number, piece in enumerate(self.pieces):
            joint = joint if "+" in joint and "+" not in gaps[number] else gaps[number]
            # A piece that is left empty goes, unless a comment or a bracket stands beside it.
            is_alone = all(map(_PLAIN_GAP.fullmatch, gaps[number : number + 2]))
            is_needed = number == len(self.pieces) - 1 and not parts
            if held[number] or number not in had_text or not is_alone or is_needed:
                parts.append(joint * bool(parts) + self._typed(piece, held[number]))
                joint = ""
        return "".join(parts)

    def _edited(self, edits: Sequence[Edit]) -> Iterator[Unit]:
        text, newline = "".join(unit.text for unit in self.units), line_ending(self.source)
        offsets = accumulate((len(unit.text) for unit in self.units), initial=0)
        index = {offset: number for number, offset in enumerate(offsets)}
        known = {unit.text: unit.typed for unit in self.units if unit.text.startswith(POSITIONAL)}
        for start, end, new in origins(text, edits, _WORD):
            first, last = index[start], index[end]
            if new is None:
                yield from self.units[first:last]
                continue
            near = [*self.units[first : max(last, first + 1)], *self.units[:first][-1:]]
            beside = next((x for x in near if self.pieces[x.piece].head), near[0])
            piece = self.pieces[beside.piece]
            for each in _UNIT.findall(new):
                typed = known.get(each) or piece.typed(each, newline, self.is_python)
                yield replace(beside, text=each, typed=typed)

    def _typed(self, piece: QuotedPiece, units: list[Unit]) -> str:
        """A piece that cannot interpolate is parted around each value."""

        def stands_apart(unit: Unit) -> bool:
            return unit.is_code and not piece.interpolates

        head, tail = piece.head or piece.quote, piece.tail or piece.quote
        parts: list[str] = []
        for is_apart, run in groupby(units, stands_apart):
            if is_apart:
                parts += [self._operand(unit.text[1:-1]) for unit in run]
            else:
                parts.append(head + _body(piece, list(run)) + tail)
        is_sum = not (self.is_python and all(x.head for x in self.pieces))
        return (" + " if is_sum else " ").join(parts) or head + tail

    def _operand(self, code: str) -> str:
        if any(not x.head and self.source[x.start : x.end] == code for x in self.pieces):
            return code
        quote = "'" if '"' in code else '"'
        return f"f{quote}{{{code}}}{quote}" if self.is_python else f"`${{{code}}}`"


def _body(piece: QuotedPiece, units: list[Unit]) -> str:
    typed: list[str] = []
    for number, unit in enumerate(units):
        starts_line = not number or units[number - 1].text == "\n"
        typed += [unit.indent] * (starts_line and unit.text != "\n" and bool(unit.indent))
        typed.append(unit.typed)
    # A quote that now touches the closing three would close the string early.
    if typed[-1] == piece.quote[0] and piece.tail == piece.quote and "r" not in piece.prefix:
        typed[-1] = f"\\{typed[-1]}"
    return "".join(typed)
