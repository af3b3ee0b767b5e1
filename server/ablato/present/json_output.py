"""The JSON that the commands print. Scripts depend on it: keys are added, never changed."""

from dataclasses import asdict
from typing import Any

from ablato.present.findings import Finding
from ablato.prompt import Prompt, Segment
from ablato.prompt.compliance import Compliances, logged_compliance
from ablato.prompt.types import part_of
from ablato.results import Accuracy, Estimate, RunResult, SegmentResult, Usage
from ablato.rules import AXES, Rule

Json = dict[str, Any]
VERSION = 1


def run_json(run: RunResult) -> Json:
    return {
        "version": VERSION,
        "model": run.model,
        "answered_by": list(run.answered_by),
        "method": run.method,
        "embeddings": run.embeddings,
        **usage_json(run.usage),
        "noise": figure(run.noise),
        "segments": [_result_json(segment, run) for segment in run.measured],
    }


def inspection_json(prompt: Prompt, estimate: Estimate, findings: list[Finding]) -> Json:
    logged = logged_compliance(prompt)
    return {
        "version": VERSION,
        "segments": [
            {
                **segment_json(segment),
                "start": segment.start,
                "end": segment.end,
            }
            for segment in prompt.segments
        ],
        "rules": [_rule_json(rule, prompt, logged) for rule in prompt.rules],
        "scenarios": [scenario.name for scenario in prompt.settings.scenarios],
        "estimate": {
            "calls": estimate.calls,
            "max_calls": estimate.ceiling,
            "cost": figure(estimate.cost, digits=6),
            "max_cost": figure(estimate.cost_ceiling, digits=6),
        },
        "problems": findings_json(findings)["problems"],
    }


def segment_json(segment: Segment | SegmentResult) -> Json:
    """What it says, where it is written, and which part of the request holds it."""
    part = part_of(segment.slot)
    return {"text": segment.text, "line": segment.line or None, "file": segment.file, "part": part}


def as_seen_from(own: str | None, output: Any) -> Any:
    """`file` is null for the file that the user named, which in a recording may be any of them."""
    if own and isinstance(output, list):
        return [as_seen_from(own, each) for each in output]
    if own and isinstance(output, dict):
        is_own = output.get("file") == own and "severity" not in output
        return {x: as_seen_from(own, y) for x, y in output.items()} | (
            {"file": None} if is_own else {}
        )
    return output


def findings_json(findings: list[Finding]) -> Json:
    return {"version": VERSION, "problems": [asdict(finding) for finding in findings]}


def _rule_json(rule: Rule, prompt: Prompt, logged: Compliances) -> Json:
    found = None if rule.condition else logged.get(rule.key)
    return {
        "kind": rule.kind,
        "value": rule.value,
        "source": rule.source,
        "condition": rule.condition,
        "line": prompt.location_of(rule).line if rule.end else None,
        "file": rule.file,
        "logged": found and {"checked": found.checked, "broken": len(found.broken_in)},
    }


def _result_json(segment: SegmentResult, run: RunResult) -> Json:
    partners = (run.segments[position] for position in segment.partners)
    return {
        **segment_json(segment),
        "verdict": segment.verdict,
        "reason": segment.reason,
        "impact": figure(segment.impact),
        "interval": segment.interval and [figure(end) for end in segment.interval],
        "raw_impact": figure(segment.raw_impact),
        "spread": figure(segment.spread),
        "activation": figure(segment.activation),
        "partners": [segment_json(result) for result in partners],
        "touches_at_most": figure(segment.touches_at_most),
        "inputs": segment.inputs,
        "group_size": segment.group_size,
        "replies": segment.replies,
        "carried": segment.carried,
        "accuracy": accuracy_json(segment.accuracy, "with", "without"),
        "axes": {
            axis: (effect := segment.axes.get(axis))
            and {"impact": figure(effect.impact), "activation": figure(effect.activation)}
            for axis in AXES
        },
        "rules": [
            {
                "kind": rule.kind,
                "value": rule.value,
                "source": rule.source,
                "with": figure(rule.with_segment),
                "without": figure(rule.without_segment),
            }
            for rule in segment.rules
        ],
        "scenarios": [
            {
                "name": scenario.name,
                "impact": figure(scenario.impact),
                "affected": scenario.affected,
                "axes": {axis: figure(scenario.axes.get(axis)) for axis in AXES},
            }
            for scenario in segment.scenarios
        ],
    }


def accuracy_json(accuracy: Accuracy | None, before: str, after: str) -> Json | None:
    if accuracy is None:
        return None
    interval = [figure(end) for end in accuracy.interval]
    return {before: figure(accuracy.before), after: figure(accuracy.after), "interval": interval}


def figure(value: float | None, digits: int = 4) -> float | None:
    return None if value is None else round(value, digits)


def usage_json(usage: Usage) -> Json:
    return {
        "calls": asdict(usage.calls),
        "cost": figure(usage.cost, digits=6),
        "notes": list(usage.notes),
        "incomplete": usage.incomplete,
    }
