"""From a run to the text of its record. Nothing of the machine or of a reply goes in."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ablato.models.providers.local.source import path_named
from ablato.prompt import Prompt
from ablato.prompt.body import Body, body_of, shareable_text
from ablato.prompt.hashing import digest
from ablato.results import Accuracy, RuleEffect, RunResult, SegmentResult
from ablato.text.lines import BOM, with_unix_endings
from ablato.text.secrets import masked
from ablato.workspace.record.schema import VERSION

_Json = dict[str, Any]


def as_recorded(text: str) -> str:
    return masked(with_unix_endings(text)).encode(errors="replace").decode()


def record_text(run: RunResult, prompt: Prompt, date: str) -> str:
    """One field to a line, so that a diff shows which figure of which segment moved."""
    body = body_of(prompt)
    head = {
        "version": VERSION,
        "digest": digest(prompt),
        "date": date,
        "model": _without_folders(run.model),
        "method": run.method,
        "method_version": run.method_version if run.method_version > 1 else None,
        "thorough": run.thorough,
        "embeddings": run.embeddings,
        "noise": _share(run.noise),
        "pool": run.pool,
        "scenarios_hash": run.scenarios_hash,
        "scenarios": list(run.scenarios),
        "dialect": body.dialect,
        "partials": dict(body.partials),
    }
    segments = ",\n".join(
        f"    {{\n{_fields(_segment(result, run) | around, 6)}\n    }}"
        for result, around in zip(run.segments, _surroundings(body, prompt), strict=True)
    )
    return f'{{\n{_fields(head, 2)},\n  "segments": [\n{segments}\n  ]\n}}\n'


def _surroundings(body: Body, prompt: Prompt) -> Iterator[_Json]:
    """For each segment, the text around it, from which the body can be put together again."""
    segments = iter(prompt.segments)
    for part in body.parts:
        position = 0
        for span in part.segments:
            text = part.text[slice(*span)]
            yield {
                "opens": part.role if span == part.segments[0] else None,
                "slot": list(part.slot) if span == part.segments[0] else None,
                "before": part.text[position : span[0]].removeprefix(BOM) or None,
                "unquoted": text if text != shareable_text(next(segments)) else None,
                "after": (span == part.segments[-1] and part.text[span[1] :]) or None,
            }
            position = span[1]


def _segment(segment: SegmentResult, run: RunResult) -> _Json:
    effects = {effect.name: effect for effect in segment.scenarios}
    by_position = [effects.get(name) for name in run.scenarios] if effects else []
    return {
        "text": segment.text,
        "line": segment.line or 1,
        "file": segment.file,
        "verdict": segment.verdict,
        "reason": segment.reason,
        "partners": list(segment.partners),
        "impact": _share(segment.impact),
        "interval": [_share(end) for end in segment.interval or ()],
        "spread": _share(segment.spread),
        "activation": _share(segment.activation),
        "group_size": segment.group_size,
        "replies": segment.replies,
        "inputs": segment.inputs or None,
        "touches_at_most": segment.touches_at_most
        and math.ceil(1000 * segment.touches_at_most) / 1000,
        "drafts": segment.drafts or None,
        "cut_off": segment.cut_off,
        "accuracy": _accuracy(segment.accuracy),
        "axes": {
            axis: [_share(effect.impact), _share(effect.activation)]
            for axis, effect in sorted(segment.axes.items())
            if effect
        },
        "rules": [_rule(effect) for effect in segment.rules if _concerns_the_segment(effect)],
        "scenarios": [effect and _share(effect.impact) for effect in by_position],
        "affected": [
            index for index, effect in enumerate(by_position) if effect and effect.affected
        ],
    }


def _accuracy(accuracy: Accuracy | None) -> list[float]:
    figures = (accuracy.before, accuracy.after, *accuracy.interval) if accuracy else ()
    return [round(figure, 2) for figure in figures]


def _concerns_the_segment(rule: RuleEffect) -> bool:
    moved = _share(rule.with_segment) != _share(rule.without_segment)
    return moved or rule.stated_here or rule.backfires


def _rule(rule: RuleEffect) -> _Json:
    figures = {
        "with": _share(rule.with_segment),
        "without": _share(rule.without_segment),
        "stated_here": rule.stated_here,
        "backfires": rule.backfires,
    }
    return {"kind": rule.kind, "value": rule.value, "source": rule.source, **_stated(figures)}


def _share(figure: float | None) -> float | None:
    """Two digits, but a small share must not turn into none."""
    if figure is None:
        return None
    share = min(1.0, max(0.0, float(figure)))
    return round(share, 2) or round(share, 4)


def _without_folders(model: str) -> str:
    provider, _, name = model.partition("/")
    return f"local/{Path(name).name}" if provider == "local" and path_named(name) else model


def _stated(entries: _Json) -> _Json:
    return {k: v for k, v in entries.items() if v is not False and v not in (None, [], {})}


def _fields(entries: _Json, indent: int) -> str:
    return ",\n".join(
        f'{" " * indent}"{key}": {json.dumps(_cleaned(value), ensure_ascii=False, default=str)}'
        for key, value in _stated(entries).items()
    )


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(each) for each in value]
    return as_recorded(value) if isinstance(value, str) else value
