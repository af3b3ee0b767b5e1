"""From the text of a record, which anyone may have written, to a run."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import Any, NoReturn

from ablato.chat import Role
from ablato.prompt.body import Body, BodyPart
from ablato.prompt.templates.dialects import DIALECTS
from ablato.prompt.types import Slot
from ablato.results import (
    Accuracy,
    AxisEffect,
    Calls,
    RuleEffect,
    RunResult,
    ScenarioEffect,
    SegmentResult,
)
from ablato.workspace.record.schema import AXES, SCHEMA, VERSION

_Json = dict[str, Any]
_CONFLICT = re.compile(r"^(?:<{7}|>{7})", re.MULTILINE)
_NOTE = "From the saved record, which holds no replies."


class DamagedRecordError(Exception):
    """The message says what is wrong, and never repeats the record's text."""


class NewerRecordError(Exception):
    pass


@lru_cache(maxsize=16)  # The editor asks after every keystroke.
def recorded_run(text: str) -> RunResult:
    """Its text is the segments alone, each on its line, and its `setup` is the record's digest."""
    record = _validated(text)
    pieces, segments, offset, line = [], [], 0, 1
    slot: Slot = ()
    for each in record["segments"]:
        slot = tuple(each.get("slot", ())) if "opens" in each else slot
        gap = "\n" * (1 if slot else int(each["line"]) - line) or " " * bool(offset)
        pieces.append(gap + each["text"])
        result = _segment(each, offset + len(gap), record["scenarios"])
        segments.append(replace(result, line=int(each["line"]), file=each.get("file"), slot=slot))
        offset += len(pieces[-1])
        line += pieces[-1].count("\n")
    return RunResult(
        prompt_text="".join(pieces),
        setup=record["digest"],
        model=record["model"],
        method=record["method"],
        embeddings=record["embeddings"],
        scenarios=tuple(record["scenarios"]),
        segments=tuple(segments),
        calls=Calls(),
        cost=None,
        finished_at=f"{record['date']}T00:00:00+00:00",
        noise=record.get("noise"),
        notes=(_NOTE,),
        pool=int(record.get("pool", 0)) or None,
        scenarios_hash=record.get("scenarios_hash"),
        thorough=record.get("thorough", False),
        method_version=int(record.get("method_version", 1)),
        body=_body(record),
    )


def _body(record: _Json) -> Body | None:
    if record.get("dialect") not in DIALECTS:
        return None
    parts: list[tuple[Role, Slot, list[str]]] = []
    for each in record["segments"]:
        if "opens" in each:
            parts.append((each["opens"], tuple(each.get("slot", ())), []))
        text = each.get("unquoted", each["text"])
        parts[-1][2].extend((each.get("before", ""), text, each.get("after", "")))
    partials = tuple(sorted(record.get("partials", {}).items()))
    return Body(record["dialect"], tuple(_part(*part) for part in parts), partials)


def _part(role: Role, slot: Slot, texts: list[str]) -> BodyPart:
    """`texts` has each segment between what stands before and after it."""
    ends = list(accumulate(map(len, texts)))
    return BodyPart(role, "".join(texts), tuple(zip(ends[::3], ends[1::3], strict=True)), slot)


def _validated(text: str) -> Any:
    from jsonschema import Draft202012Validator, FormatChecker

    if _CONFLICT.search(text):
        raise DamagedRecordError("it holds a merge conflict")
    try:
        record = json.loads(text, parse_constant=_refuse_constant)
        json.dumps(record, ensure_ascii=False, indent=0).encode()  # Lone surrogates, deep nesting.
    except (ValueError, RecursionError) as error:
        raise DamagedRecordError("it is not valid JSON") from error
    version = record.get("version") if isinstance(record, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise NewerRecordError
    validator = Draft202012Validator(SCHEMA, format_checker=FormatChecker(["date"]))
    if fault := next(validator.iter_errors(record), None):
        raise DamagedRecordError(f"`{fault.json_path}` does not follow the format")
    if place := next(_inconsistencies(record), None):
        raise DamagedRecordError(f"`{place}` does not fit the rest")
    return record


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


def _inconsistencies(record: _Json) -> Iterator[str]:
    segments = record["segments"]
    for index, segment in enumerate(segments):
        impacts, interval = segment.get("scenarios", ()), segment.get("interval", [])
        partners = segment.get("partners", ())
        holds = {
            "text": bool(segment["text"].strip()),
            "unquoted": bool(segment.get("unquoted", segment["text"]).strip()),
            "opens": index > 0 or "opens" in segment or "dialect" not in record,
            "partners": all(partner < len(segments) and partner != index for partner in partners),
            "interval": interval == sorted(interval),
            "scenarios": len(impacts) in (0, len(record["scenarios"])),
            "affected": all(each < len(impacts) for each in segment.get("affected", ())),
        }
        yield from (f"$.segments[{index}].{key}" for key, fits in holds.items() if not fits)


def _segment(fields: _Json, start: int, scenarios: list[str]) -> SegmentResult:
    axes, affected = fields.get("axes", {}), set(fields.get("affected", ()))
    return SegmentResult(
        text=fields["text"],
        start=start,
        end=start + len(fields["text"]),
        verdict=fields["verdict"],
        reason=fields.get("reason"),
        impact=fields.get("impact"),
        interval=tuple(fields["interval"]) if "interval" in fields else None,
        spread=fields.get("spread"),
        activation=fields.get("activation"),
        axes={axis: AxisEffect(*axes[axis]) if axis in axes else None for axis in AXES},
        rules=tuple(map(_rule, fields.get("rules", ()))),
        scenarios=tuple(
            ScenarioEffect(scenarios[index], impact, index in affected, {})
            for index, impact in enumerate(fields.get("scenarios", ()))
        ),
        # To JSON Schema, 1.0 is an integer.
        partners=tuple(map(int, fields.get("partners", ()))),
        group_size=int(fields.get("group_size", 0)) or None,
        replies=int(fields.get("replies", 0)) or None,
        inputs=int(fields.get("inputs", 0)) or None,
        touches_at_most=fields.get("touches_at_most"),
        drafts=int(fields.get("drafts", 0)),
        cut_off=fields.get("cut_off", False),
        accuracy=Accuracy(x[0], x[1], (x[2], x[3])) if (x := fields.get("accuracy")) else None,
    )


def _rule(fields: _Json) -> RuleEffect:
    return RuleEffect(
        kind=fields["kind"],
        value=fields["value"],
        source=fields["source"],
        with_segment=fields.get("with"),
        without_segment=fields.get("without"),
        stated_here=fields.get("stated_here", False),
        backfires=fields.get("backfires", False),
    )
