"""Checkable rules: read from a prompt's own words or from settings, and held against replies."""

from ablato.rules.kind import AXES, Axis, Kind
from ablato.rules.kinds import KINDS
from ablato.rules.kinds.json_replies import json_in
from ablato.rules.kinds.language import detect_language
from ablato.rules.manual import manual_rule
from ablato.rules.rule import Rule

__all__ = [
    "AXES",
    "KINDS",
    "Axis",
    "Kind",
    "Rule",
    "detect_language",
    "json_in",
    "manual_rule",
]
