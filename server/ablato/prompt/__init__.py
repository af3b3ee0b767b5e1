"""From text to a Prompt, and from a Prompt to the messages that are sent."""

from ablato.prompt.editing import edited_text
from ablato.prompt.parsing import Files, parse, parse_with_files
from ablato.prompt.rendering import refuse_errors, render, request_for
from ablato.prompt.types import Prompt, Scenario, Section, Segment, Settings, Variant

__all__ = [
    "Files",
    "Prompt",
    "Scenario",
    "Section",
    "Segment",
    "Settings",
    "Variant",
    "edited_text",
    "parse",
    "parse_with_files",
    "refuse_errors",
    "render",
    "request_for",
]
