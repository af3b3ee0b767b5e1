"""A pruning in words, as a diff, and as JSON."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff
from posixpath import normpath

from ablato.present import verdicts
from ablato.present.comparisons import changes_json, conclusion, difference_json
from ablato.present.json_output import VERSION, Json, figure, segment_json, usage_json
from ablato.present.plans import dollars
from ablato.present.verdicts import count, what_replies_do
from ablato.prompt.editing import Texts
from ablato.prompt.segments.leaning import left_leaning
from ablato.prompt.tidying import without
from ablato.prompt.types import Prompt
from ablato.results import Pruning, PutBack, Saving, Tier, Usage
from ablato.subjects.removable import lack_of_evidence
from ablato.text.secrets import crossed_out, masked

_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\n|\r)|[^\r\n]+")
_QUOTED_WIDTH = 50
_GUARDS_SHOWN = 3
_TIERS = {"idle": "no effect, or a twin", "guard": "guards, with no effect"}
_NO_BREAK = "\\ No newline at end of file\n"


def summary(pruning: Pruning) -> str:
    if pruning.usage.incomplete:
        return f"Nothing is removed without all the evidence. {pruning.usage.incomplete}"
    put_back = f" Put back: {count(len(pruning.put_back), 'segment')}." * bool(pruning.put_back)
    if not pruning.difference:
        lack = pruning.run and lack_of_evidence(pruning.run)
        return f"Nothing to remove.{put_back} {lack or ''}".rstrip()
    removed = f"{len(pruning.removed)} of {count(len(pruning.prompt.segments), 'segment')}"
    saved = f"{removed} can go: {_saved(pruning.saving)}.{put_back}"
    return " ".join((saved, conclusion(pruning.difference), *_caveats(pruning)))


def _caveats(pruning: Pruning) -> list[str]:
    where = verdicts.lines(pruning.prompt.segments[x].location for x in pruning.untested)
    caveat = f"Not shown to be safe: {where}. Real inputs may call for that text."
    leaning = leaning_note(pruning.prompt, pruning.removed)
    results = [pruning.run.segments[x] for x in pruning.removed] if pruning.run else []
    bound = max((x.touches_at_most or 0.0 for x in results if x.verdict == "unused"), default=0.0)
    unused = f"The unused text may still touch {verdicts.under(bound)} of your inputs."
    return (
        [caveat] * bool(pruning.untested) + [unused] * bool(bound) + ([leaning] if leaning else [])
    )


def leaning_note(prompt: Prompt, removed: frozenset[int]) -> str | None:
    leaning = [prompt.segments[index].text for index in left_leaning(prompt, removed)]
    quoted = ", ".join(f"“{verdicts.shorten(masked(text), _QUOTED_WIDTH)}”" for text in leaning)
    return (
        f"Read again what followed, as it may lean on removed text: {quoted}" if leaning else None
    )


def staying_note(prompt: Prompt, position: int, obstacle: str) -> str:
    segment = prompt.segments[position]
    place = segment.location
    quoted = f"“{verdicts.shorten(segment.text, _QUOTED_WIDTH)}”"
    return f"{f'Line {place}, {quoted},' if place.line else quoted} stays. {obstacle}"


def why_put_back(put_back: PutBack) -> str:
    if put_back.why == "needed":
        return f"without it, replies {what_replies_do(put_back.changes)}"
    if put_back.why == "untested":
        return "no scenario put it to the test"
    if put_back.why == "lead-in":
        return "an item of its list stays"
    return "fresh replies did not clear it"


def tier_cells(tier: Tier, prompt: Prompt) -> tuple[str, ...]:
    """Its name, size, tokens and saving, and how to ask for it."""
    saving = tier.saving
    how = "default" if tier.kind == "idle" else f"--also {tier.kind}"
    if tier.kind == "guard":
        numbers = list(
            dict.fromkeys(str(prompt.segments[x].location) for x in sorted(tier.positions))
        )
        how = f"--lines {','.join(numbers[:_GUARDS_SHOWN])}"
        how += ",…" * (len(numbers) > _GUARDS_SHOWN)
    price = saving.dollars_a_thousand_calls
    return (
        _TIERS.get(tier.kind, tier.kind),
        str(len(tier.positions)),
        f"{saving.tokens_before - saving.tokens_after:,}",
        "" if price is None else dollars(price),
        how,
    )


def diff(pruning: Pruning, name: str) -> Iterator[str]:
    """Unified, in lines that keep their own breaks, so that it applies as a patch."""
    for path, text in _shown(pruning).items():
        file, old = (
            normpath(f"{name}/../{path}") if path else name,
            crossed_out(pruning.prompt.text_of(path)),
        )
        for line in unified_diff(_LINE.findall(old), _LINE.findall(text), file, file):
            yield from [line] if line.endswith(("\n", "\r")) else [line + "\n", _NO_BREAK]


def pruning_json(pruning: Pruning) -> Json:
    saving = pruning.saving

    def segment(position: int) -> Json:
        where = pruning.prompt.segments[position]
        result = pruning.run and pruning.run.segments[position]
        return {
            **segment_json(where),
            "verdict": result and result.verdict,
            "reason": result and result.reason,
        }

    return {
        "version": VERSION,
        "model": pruning.model,
        **usage_json(pruning.usage + Usage(notes=tuple(_caveats(pruning)))),
        "removed": [segment(position) for position in sorted(pruning.removed)],
        "put_back": [
            segment(put_back.position)
            | {"why": put_back.why, "changes": changes_json(put_back.changes)}
            for put_back in pruning.put_back
        ],
        "tokens": {"before": saving.tokens_before, "after": saving.tokens_after},
        "saved_per_1000_calls": figure(saving.dollars_a_thousand_calls, digits=6),
        "tiers": [
            {
                "kind": tier.kind,
                "lines": _lines_by_file(pruning.prompt, tier).pop(None, []),
                "files": {x: y for x, y in _lines_by_file(pruning.prompt, tier).items() if x},
                "segments": len(tier.positions),
                "tokens": tier.saving.tokens_before - tier.saving.tokens_after,
                "saved_per_1000_calls": figure(tier.saving.dollars_a_thousand_calls, digits=6),
            }
            for tier in pruning.tiers
        ],
        "difference": pruning.difference and difference_json(pruning.difference),
        "text": _shown(pruning)[None],
        "files": {file: text for file, text in _shown(pruning).items() if file},
    }


def _lines_by_file(prompt: Prompt, tier: Tier) -> dict[str | None, list[int]]:
    segments = [prompt.segments[x] for x in sorted(tier.positions)]
    return {x.file: sorted({y.line for y in segments if y.file == x.file}) for x in segments}


def _shown(pruning: Pruning) -> Texts:
    """Cut from the safe text, since a key that has lost its first line no longer looks like one."""
    prompt = pruning.prompt
    sources = {x: replace(file, text=crossed_out(file.text)) for x, file in prompt.sources.items()}
    return without(replace(prompt.with_safe_text(), sources=sources), pruning.removed)


def _saved(saving: Saving) -> str:
    saved = saving.tokens_before - saving.tokens_after
    tokens = f"about {saved:,} of {count(saving.tokens_before, 'token')} a call"
    if saving.dollars_a_thousand_calls is None:
        return f"{tokens} (price unknown)"
    return f"{tokens}, {dollars(saving.dollars_a_thousand_calls)} for each 1,000 calls"
