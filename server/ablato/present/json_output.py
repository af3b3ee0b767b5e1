"""The JSON that the commands print. Scripts depend on it: keys are added, never changed."""

from dataclasses import asdict
from typing import Any

from ablato.present.findings import Finding
from ablato.prompt import Prompt
from ablato.prompt.compliance import Compliances, logged_compliance
from ablato.prompt.formats.claude import FileLines
from ablato.results import Accuracy, Estimate, RunResult, SegmentResult, Usage
from ablato.rules import AXES, Rule
from ablato.text.lines import LineIndex

Json = dict[str, Any]
VERSION = 1


def run_json(run: RunResult) -> Json:
    lines = FileLines(run.prompt_text)
    return {
        "version": VERSION,
        "model": run.model,
        "answered_by": list(run.answered_by),
        "method": run.method,
        "embeddings": run.embeddings,
        **usage_json(run.usage),
        "noise": figure(run.noise),
        "segments": [_segment_json(segment, run, lines) for segment in run.measured],
    }


def inspection_json(prompt: Prompt, estimate: Estimate, findings: list[Finding]) -> Json:
    lines, logged = LineIndex(prompt.text), logged_compliance(prompt)
    return {
        "version": VERSION,
        "segments": [
            {
                "text": segment.text,
                "line": lines.line(segment.start),
                "start": segment.start,
                "end": segment.end,
            }
            for segment in prompt.segments
        ],
        "rules": [_rule_json(rule, lines, logged) for rule in prompt.rules],
        "scenarios": [scenario.name for scenario in prompt.settings.scenarios],
        "estimate": {
            "calls": estimate.calls,
            "max_calls": estimate.ceiling,
            "cost": figure(estimate.cost, digits=6),
            "max_cost": figure(estimate.cost_ceiling, digits=6),
        },
        "problems": findings_json(findings)["problems"],
    }


def findings_json(findings: list[Finding]) -> Json:
    return {"version": VERSION, "problems": [asdict(finding) for finding in findings]}


def _rule_json(rule: Rule, lines: LineIndex, logged: Compliances) -> Json:
    found = None if rule.condition else logged.get(rule.key)
    return {
        "kind": rule.kind,
        "value": rule.value,
        "source": rule.source,
        "condition": rule.condition,
        "line": lines.line(rule.start) if rule.end else None,
        "logged": found and {"checked": found.checked, "broken": len(found.broken_in)},
    }


def _segment_json(segment: SegmentResult, run: RunResult, lines: FileLines) -> Json:
    partners = (run.segments[position] for position in segment.partners)
    return {
        "text": segment.text,
        "line": lines.line(segment.start),
        "file": lines.part(segment.start).name,
        "verdict": segment.verdict,
        "reason": segment.reason,
        "impact": figure(segment.impact),
        "interval": segment.interval and [figure(end) for end in segment.interval],
        "raw_impact": figure(segment.raw_impact),
        "spread": figure(segment.spread),
        "activation": figure(segment.activation),
        "partners": [
            {"text": result.text, "line": lines.line(result.start)} for result in partners
        ],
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
